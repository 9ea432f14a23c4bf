package dev.mutarank.app.internal.doctor;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.OnnxRunner;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.text.Encoder;
import java.util.List;
import java.util.SplittableRandom;

/** Small, seeded cases of each sort of work that mutarank gives to ONNX Runtime. */
final class OnnxSamples {
  static final Parity NETWORK = new Parity("network", 1e-4, OnnxSamples::network);

  /**
   * The encoder rounds to 8 bits in each layer, so one last digit can move a value a whole step.
   */
  static final Parity ENCODER = new Parity("encoder", 0.1, OnnxSamples::encoder);

  private OnnxSamples() {}

  /** It takes both cuDNN and cuBLAS. */
  private static Tensor network(Compute compute) {
    GraphProto.Builder graph =
        GraphProto.newBuilder()
            .setName("sample")
            .addInput(floats("images"))
            .addInitializer(weights("filters", 8, 3, 3, 3))
            .addInitializer(weights("head", 8 * 6 * 6, 4))
            .addOutput(floats("scores"));
    addNode(graph, "maps", "Conv", "images", "filters");
    addNode(graph, "active", "Relu", "maps");
    addNode(graph, "flat", "Flatten", "active");
    addNode(graph, "scores", "MatMul", "flat", "head");
    ModelProto.Builder model =
        ModelProto.newBuilder().setIrVersion(Ort.NEWEST_FORMAT).setGraph(graph);
    model.addOpsetImportBuilder().setVersion(17);
    return new OnnxRunner(model.build().toByteArray(), compute)
        .run(new Batch.Numbers(random(4, 3, 8, 8)), List.of("scores"))
        .get(0);
  }

  private static Tensor encoder(Compute compute) {
    String sentence = "The quick brown fox jumps over the lazy dog.";
    return Tensor.vector(new Encoder(compute).embedStart(sentence, Integer.MAX_VALUE));
  }

  private static void addNode(
      GraphProto.Builder graph, String output, String operator, String... inputs) {
    graph.addNodeBuilder().setOpType(operator).addAllInput(List.of(inputs)).addOutput(output);
  }

  private static ValueInfoProto.Builder floats(String name) {
    ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
    value.getTypeBuilder().getTensorTypeBuilder().setElemType(TensorProto.DataType.FLOAT_VALUE);
    return value;
  }

  private static TensorProto.Builder weights(String name, int... shape) {
    TensorProto.Builder weights =
        TensorProto.newBuilder().setName(name).setDataType(TensorProto.DataType.FLOAT_VALUE);
    for (int size : shape) {
      weights.addDims(size);
    }
    for (float value : random(shape).data()) {
      weights.addFloatData(value);
    }
    return weights;
  }

  private static Tensor random(int... shape) {
    return Tensor.gaussian(new SplittableRandom(Tensor.size(shape)), 0.5, shape);
  }
}
