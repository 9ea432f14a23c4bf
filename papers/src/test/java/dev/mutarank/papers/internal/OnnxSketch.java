package dev.mutarank.papers.internal;

import ai.onnx.proto.OnnxMl.AttributeProto.AttributeType;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Builds a small ONNX model with random weights. Its input is "x", and its last node its output.
 */
final class OnnxSketch {
  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("sketch");
  private final SplittableRandom random = new SplittableRandom(0);

  /** {@code shape} is that of one input. */
  OnnxSketch(int... shape) {
    TypeProto.Tensor.Builder input =
        graph.addInputBuilder().setName("x").getTypeBuilder().getTensorTypeBuilder();
    input
        .setElemType(TensorProto.DataType.FLOAT_VALUE)
        .getShapeBuilder()
        .addDimBuilder()
        .setDimParam("n");
    Arrays.stream(shape).forEach(size -> input.getShapeBuilder().addDimBuilder().setDimValue(size));
  }

  /** Adds weights from -0.5 to 0.5, and returns their name. */
  String weights(int... shape) {
    return floats(-0.5, shape);
  }

  String positive(int... shape) {
    return floats(0.5, shape);
  }

  String list(long... values) {
    return constant(TensorProto.DataType.INT64_VALUE, values.length)
        .addAllInt64Data(Arrays.stream(values).boxed().toList())
        .getName();
  }

  String number(long value) {
    return constant(TensorProto.DataType.INT64_VALUE).addInt64Data(value).getName();
  }

  /** Adds a node, and returns the name of its output. */
  String node(String operator, String... inputs) {
    String output = "node" + graph.getNodeCount();
    graph.addNodeBuilder().setOpType(operator).addAllInput(List.of(inputs)).addOutput(output);
    return output;
  }

  /** Gives the last node an attribute, which is a list if there are several values. */
  OnnxSketch set(String name, long... values) {
    if (values.length == 1) {
      last().addAttributeBuilder().setName(name).setType(AttributeType.INT).setI(values[0]);
    } else {
      last()
          .addAttributeBuilder()
          .setName(name)
          .setType(AttributeType.INTS)
          .addAllInts(Arrays.stream(values).boxed().toList());
    }
    return this;
  }

  ModelProto build() {
    graph
        .addOutputBuilder()
        .setName(last().getOutput(0))
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(TensorProto.DataType.FLOAT_VALUE);
    ModelProto.Builder model = ModelProto.newBuilder().setIrVersion(8).setGraph(graph);
    model.addOpsetImportBuilder().setVersion(18);
    return model.build();
  }

  private NodeProto.Builder last() {
    return graph.getNodeBuilder(graph.getNodeCount() - 1);
  }

  private String floats(double lowest, int... shape) {
    TensorProto.Builder tensor = constant(TensorProto.DataType.FLOAT_VALUE, shape);
    random
        .doubles(Tensor.size(shape))
        .forEach(value -> tensor.addFloatData((float) (lowest + value)));
    return tensor.getName();
  }

  private TensorProto.Builder constant(int type, int... shape) {
    String name = "constant" + graph.getInitializerCount();
    return graph
        .addInitializerBuilder()
        .setName(name)
        .setDataType(type)
        .addAllDims(Arrays.stream(shape).asLongStream().boxed().toList());
  }
}
