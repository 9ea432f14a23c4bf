package dev.mutarank.engine.runtime.internal;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import java.util.List;
import java.util.Optional;

/**
 * Spells out the 8-bit products of a dynamically quantized model, such as the text encoder, in
 * floats, since CUDA has no kernels for them. The rounding to 8 bits stays, so that a bundle gets
 * the same answers on either device.
 */
final class FloatProducts {
  private static final String OURS = "mutarank/float/";

  private final GraphProto.Builder graph;
  private int made;

  /** Whole numbers from 0 to 255, the size of one step, and the number that stands for zero. */
  private record Rounded(String levels, String step, String origin) {}

  private FloatProducts(GraphProto.Builder graph) {
    this.graph = graph;
  }

  static ModelProto rewrite(ModelProto model) {
    FloatProducts products = new FloatProducts(model.getGraph().toBuilder().clearNode());
    for (NodeProto node : model.getGraph().getNodeList()) {
      switch (node.getOpType()) {
        case "DynamicQuantizeLinear" -> products.quantize(node);
        case "MatMulInteger" -> products.multiply(node);
        case "DynamicQuantizeMatMul" -> products.quantizeAndMultiply(node);
        default -> products.graph.addNode(node);
      }
    }
    return model.toBuilder().setGraph(products.graph).build();
  }

  private void quantize(NodeProto original) {
    Rounded rounded = round(original.getInput(0));
    cast(rounded.levels(), DataType.UINT8).setOutput(0, original.getOutput(0));
    node("Identity", rounded.step()).setOutput(0, original.getOutput(1));
    cast(rounded.origin(), DataType.UINT8).setOutput(0, original.getOutput(2));
  }

  private void multiply(NodeProto original) {
    cast(apply("MatMul", centred(original, 0, 2), centred(original, 1, 3)), DataType.INT32)
        .setOutput(0, original.getOutput(0));
  }

  /** Its inputs are the values, the weights with their step and origin, and a bias. */
  private void quantizeAndMultiply(NodeProto original) {
    Rounded rounded = round(original.getInput(0));
    String whole =
        apply("MatMul", apply("Sub", rounded.levels(), rounded.origin()), centred(original, 1, 3));
    String product = apply("Mul", whole, apply("Mul", rounded.step(), original.getInput(2)));
    optional(original, 4)
        .map(bias -> node("Add", product, bias))
        .orElseGet(() -> node("Identity", product))
        .setOutput(0, original.getOutput(0));
  }

  private Rounded round(String values) {
    String zero = constant(0);
    String top = constant(255);
    String least = apply("Min", reduce("ReduceMin", values), zero);
    String most = apply("Max", reduce("ReduceMax", values), zero);
    // Values that are all zero would otherwise be divided by zero.
    String step =
        apply("Max", apply("Div", apply("Sub", most, least), top), constant(Float.MIN_NORMAL));
    String origin = apply("Round", apply("Div", apply("Neg", least), step));
    String levels = apply("Add", apply("Round", apply("Div", values, step)), origin);
    return new Rounded(apply("Clip", levels, zero, top), step, origin);
  }

  /** One input of bytes as floats, less the input that holds its origin. */
  private String centred(NodeProto original, int bytes, int origin) {
    String levels = cast(original.getInput(bytes), DataType.FLOAT).getOutput(0);
    return optional(original, origin)
        .map(name -> apply("Sub", levels, cast(name, DataType.FLOAT).getOutput(0)))
        .orElse(levels);
  }

  private static Optional<String> optional(NodeProto node, int input) {
    return node.getInputList().stream().skip(input).findFirst().filter(name -> !name.isEmpty());
  }

  private String reduce(String operator, String values) {
    return node(operator, values).addAttribute(whole("keepdims", 0)).getOutput(0);
  }

  private NodeProto.Builder cast(String values, DataType type) {
    return node("Cast", values).addAttribute(whole("to", type.getNumber()));
  }

  private String constant(float value) {
    return node("Constant")
        .addAttribute(
            AttributeProto.newBuilder()
                .setName("value")
                .setType(AttributeProto.AttributeType.TENSOR)
                .setT(
                    TensorProto.newBuilder().setDataType(DataType.FLOAT_VALUE).addFloatData(value)))
        .getOutput(0);
  }

  private String apply(String operator, String... inputs) {
    return node(operator, inputs).getOutput(0);
  }

  private NodeProto.Builder node(String operator, String... inputs) {
    return graph
        .addNodeBuilder()
        .setOpType(operator)
        .addAllInput(List.of(inputs))
        .addOutput(OURS + made++);
  }

  private static AttributeProto.Builder whole(String name, int value) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.INT)
        .setI(value);
  }
}
