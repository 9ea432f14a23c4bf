package dev.mutarank.engine.table;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.OperatorSetIdProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.runtime.Ort;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rewrites what scikit-learn's exporter makes into a graph that gives the same scores with less
 * trouble.
 */
final class OnnxGraph {

  private static final String CONTRIB = "com.microsoft";

  private OnnxGraph() {}

  static ModelProto simplified(ModelProto model) {
    ModelProto.Builder changed =
        model.toBuilder().setIrVersion(Math.min(Ort.NEWEST_FORMAT, model.getIrVersion()));
    GraphProto.Builder graph = changed.getGraphBuilder().clearNode();
    for (NodeProto node : model.getGraph().getNodeList()) {
      if (node.getOpType().equals("ZipMap")) {
        unzip(node, graph);
      } else if (node.getOpType().equals("OneHotEncoder")) {
        graph.addNode(tolerant(plainTexts(node)));
      } else if (node.getOpType().equals("LabelEncoder")) {
        graph.addNode(plainTexts(node));
      } else if (isDistanceLoop(node) && readsOnlyFloats(model.getGraph())) {
        addDistances(node, graph);
        changed.addOpsetImport(OperatorSetIdProto.newBuilder().setDomain(CONTRIB).setVersion(1));
      } else {
        graph.addNode(node);
      }
    }
    return changed.build();
  }

  /** The class names that the last node with any gives. */
  static List<String> classes(ModelProto model) {
    return model.getGraph().getNodeList().stream()
        .flatMap(node -> node.getAttributeList().stream())
        .filter(attribute -> attribute.getName().startsWith("classlabels_"))
        .map(
            attribute ->
                Stream.concat(
                        attribute.getStringsList().stream().map(text -> text.toStringUtf8()),
                        attribute.getIntsList().stream().map(String::valueOf))
                    .map(name -> Numbers.wholeForm(name.strip()))
                    .toList())
        .reduce(List.of(), (earlier, later) -> later);
  }

  /** A map per row is slow to read, so its table becomes the output. */
  private static void unzip(NodeProto node, GraphProto.Builder graph) {
    graph.addNode(node("Identity", node.getInput(0), node.getOutput(0)));
    for (ValueInfoProto.Builder output : graph.getOutputBuilderList()) {
      if (output.getTypeOrBuilder().hasSequenceType()) {
        output
            .getTypeBuilder()
            .clear()
            .getTensorTypeBuilder()
            .setElemType(TensorProto.DataType.FLOAT_VALUE);
      }
    }
  }

  /** Cells are trimmed and "3.0" is "3", so the encoders must spell their categories so too. */
  private static NodeProto plainTexts(NodeProto node) {
    NodeProto.Builder plain = node.toBuilder();
    for (AttributeProto.Builder attribute : plain.getAttributeBuilderList()) {
      if (attribute.getName().equals("cats_strings")
          || attribute.getName().equals("keys_strings")) {
        List<String> texts =
            attribute.getStringsList().stream()
                .map(text -> Numbers.wholeForm(text.toStringUtf8().strip()))
                .toList();
        attribute
            .clearStrings()
            .addAllStrings(
                texts.stream().map(com.google.protobuf.ByteString::copyFromUtf8).toList());
      }
    }
    return plain.build();
  }

  /** A new category becomes all zeros, and not an error. */
  private static NodeProto.Builder tolerant(NodeProto node) {
    return node.toBuilder()
        .clearAttribute()
        .addAllAttribute(
            node.getAttributeList().stream()
                .filter(attribute -> !attribute.getName().equals("zeros"))
                .toList())
        .addAttribute(number("zeros", 1));
  }

  private static boolean isDistanceLoop(NodeProto node) {
    return node.getOpType().equals("Scan")
        && node.getInputCount() == 2
        && node.getAttributeList().stream()
            .flatMap(attribute -> attribute.getG().getNodeList().stream())
            .map(NodeProto::getOpType)
            .toList()
            .equals(List.of("Identity", "Sub", "ReduceSumSquare", "Identity"));
  }

  private static boolean readsOnlyFloats(GraphProto graph) {
    return graph.getInitializerList().stream()
        .noneMatch(tensor -> tensor.getDataType() == TensorProto.DataType.DOUBLE_VALUE);
  }

  /**
   * Nearest neighbours loop over every training row. One matrix product, in doubles, does the same.
   */
  private static void addDistances(NodeProto loop, GraphProto.Builder graph) {
    String name = loop.getOutput(1);
    graph
        .addNode(
            node("Cast", loop.getInput(0), name + ".rows")
                .addAttribute(number("to", TensorProto.DataType.DOUBLE_VALUE)))
        .addNode(
            node("Cast", loop.getInput(1), name + ".known")
                .addAttribute(number("to", TensorProto.DataType.DOUBLE_VALUE)))
        .addNode(
            node("CDist", name + ".rows", name + ".distances")
                .addInput(name + ".known")
                .setDomain(CONTRIB)
                .addAttribute(
                    AttributeProto.newBuilder()
                        .setName("metric")
                        .setType(AttributeProto.AttributeType.STRING)
                        .setS(com.google.protobuf.ByteString.copyFromUtf8("sqeuclidean"))))
        .addNode(
            node("Cast", name + ".distances", name + ".floats")
                .addAttribute(number("to", TensorProto.DataType.FLOAT_VALUE)))
        .addNode(node("Transpose", name + ".floats", name));
  }

  private static NodeProto.Builder node(String operator, String input, String output) {
    return NodeProto.newBuilder().setOpType(operator).addInput(input).addOutput(output);
  }

  private static AttributeProto.Builder number(String name, long value) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.INT)
        .setI(value);
  }
}
