package dev.mutarank.engine.runtime.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.OnnxRunner;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.text.FusedEncoder;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The rewritten models run on the CPU, against the runtime's own 8-bit kernels. */
class FloatProductsTest {
  private static final int WIDTH = 16;

  @Test
  void theEncoderGivesTheSameEmbedding() throws IOException {
    ModelProto encoder = PlacedSessionTest.model(PlacedSessionTest.ENCODER);
    Batch text = new Batch.Tokens(new SplittableRandom(1).longs(40, 2000, 9000).toArray());

    // Some processors' 8-bit kernels saturate, and so are not exact themselves.
    assertThat(Vectors.squaredDistance(embed(encoder, text), embed(rewritten(encoder), text)))
        .isLessThan(0.02);
  }

  @Test
  void theFusedEncoderSuitsAGpuAndGivesTheSameEmbedding() throws IOException {
    ModelProto encoder = FusedEncoder.of(PlacedSessionTest.model(PlacedSessionTest.ENCODER));
    Batch text = new Batch.Tokens(new SplittableRandom(1).longs(40, 2000, 9000).toArray());
    float[] expected = Vectors.unit(run(encoder, text, FusedEncoder.OUTPUT).data());
    float[] found = Vectors.unit(run(rewritten(encoder), text, FusedEncoder.OUTPUT).data());

    assertThat(PlacedSession.suitsGpu(encoder)).isTrue();
    assertThat(Vectors.squaredDistance(expected, found)).isLessThan(0.02);
  }

  /** A spread of 0 gives values that are all the same, and perhaps all zero. */
  @Property(tries = 40, seed = "1")
  void aFusedProductGivesTheSameValues(
      @ForAll long seed,
      @ForAll @IntRange(min = -1, max = 1) int mean,
      @ForAll @IntRange(max = 2) int spread,
      @ForAll boolean hasOrigin,
      @ForAll boolean hasBias) {
    SplittableRandom random = new SplittableRandom(seed);
    ModelProto model = fusedProduct(random, hasOrigin, hasBias);
    Batch rows =
        new Batch.Numbers(
            Tensor.vector(3 * WIDTH, i -> mean + spread * random.nextGaussian()).reshape(3, WIDTH));

    assertThat(run(rewritten(model), rows, "product").data())
        .containsExactly(run(model, rows, "product").data(), within(1e-4f));
  }

  private static ModelProto rewritten(ModelProto model) {
    ModelProto rewritten = FloatProducts.rewrite(model);
    assertThat(rewritten.getGraph().getNodeList())
        .extracting(NodeProto::getOpType)
        .noneMatch(operator -> operator.matches("Dynamic.*|MatMulInteger"));
    return rewritten;
  }

  private static ModelProto fusedProduct(
      SplittableRandom random, boolean hasOrigin, boolean hasBias) {
    ModelProto.Builder model = ModelProto.newBuilder().setIrVersion(8);
    model.addOpsetImportBuilder().setVersion(17);
    model.addOpsetImportBuilder().setDomain("com.microsoft").setVersion(1);
    GraphProto.Builder graph = model.getGraphBuilder().setName("product");
    graph
        .addInputBuilder()
        .setName("rows")
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(DataType.FLOAT_VALUE);
    graph.addOutputBuilder().setName("product");
    List<Integer> weights = random.ints(WIDTH * 2, -63, 64).boxed().toList();
    constant(graph, "weights", DataType.INT8).addDims(WIDTH).addDims(2).addAllInt32Data(weights);
    constant(graph, "step", DataType.FLOAT).addDims(2).addAllFloatData(List.of(0.01f, 0.03f));
    constant(graph, "origin", DataType.INT8).addDims(2).addAllInt32Data(List.of(5, -9));
    constant(graph, "bias", DataType.FLOAT).addDims(2).addAllFloatData(List.of(1f, -2f));
    graph
        .addNodeBuilder()
        .setDomain("com.microsoft")
        .setOpType("DynamicQuantizeMatMul")
        .addAllInput(List.of("rows", "weights", "step", hasOrigin ? "origin" : ""))
        .addAllInput(hasBias ? List.of("bias") : List.of())
        .addOutput("product");
    return model.build();
  }

  private static TensorProto.Builder constant(
      GraphProto.Builder graph, String name, DataType type) {
    return graph.addInitializerBuilder().setName(name).setDataType(type.getNumber());
  }

  private static float[] embed(ModelProto encoder, Batch text) {
    return Vectors.unit(Vectors.mean(run(encoder, text, "last_hidden_state").first().rows()));
  }

  private static Tensor run(ModelProto model, Batch given, String output) {
    try (Compute compute = new Compute("cpu")) {
      return new OnnxRunner(model.toByteArray(), compute).run(given, List.of(output)).get(0);
    }
  }
}
