package dev.mutarank.engine.runtime;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.mutarank.engine.BadInputException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** Finds values inside an ONNX graph, and makes outputs of them. */
record OnnxTaps(ModelProto model) {
  private static final Set<String> LAST_LAYERS = Set.of("Gemm", "MatMul", "Conv");
  private static final Set<String> AFTER_LAST_LAYER =
      Set.of(
          "Softmax",
          "LogSoftmax",
          "Sigmoid",
          "Identity",
          "Add",
          "Reshape",
          "Flatten",
          "Squeeze",
          "Cast",
          "GlobalAveragePool",
          "Relu");
  private static final Set<String> AFTER_CONVOLUTION =
      Set.of("BatchNormalization", "Add", "Relu", "Clip", "LeakyRelu", "HardSwish", "Mul");

  /** The output that says it holds probabilities or logits, or else the first of real numbers. */
  String scores() {
    return model.getGraph().getOutputList().stream()
        .filter(
            output ->
                Set.of(TensorProto.DataType.FLOAT_VALUE, TensorProto.DataType.DOUBLE_VALUE)
                    .contains(output.getType().getTensorType().getElemType()))
        .map(ValueInfoProto::getName)
        .min(Comparator.comparing(name -> !name.matches("(?i).*(prob|logit).*")))
        .orElseThrow(
            () ->
                new BadInputException(
                    "the model gives no tensor of probabilities or logits; export it with one (in scikit-learn, zipmap=False), or give its --predictions"));
  }

  /** What the last linear layer reads. */
  Optional<String> hidden() {
    Optional<NodeProto> node = producer(scores());
    for (int steps = 0; steps < AFTER_LAST_LAYER.size(); steps++) {
      node =
          node.flatMap(
              one ->
                  AFTER_LAST_LAYER.contains(one.getOpType())
                      ? one.getInputList().stream()
                          .flatMap(input -> producer(input).stream())
                          .findFirst()
                      : Optional.of(one));
    }
    return node.filter(one -> LAST_LAYERS.contains(one.getOpType()))
        .map(one -> one.getInput(0))
        .filter(name -> producer(name).isPresent());
  }

  /** The last convolution's output, after its normalization and activation. */
  Optional<String> maps() {
    String maps = "";
    for (NodeProto node : model.getGraph().getNodeList()) {
      if (node.getOpType().equals("Conv")
          || (!maps.isEmpty()
              && AFTER_CONVOLUTION.contains(node.getOpType())
              && node.getInputList().contains(maps))) {
        maps = node.getOutput(0);
      }
    }
    return Optional.of(maps).filter(name -> !name.isEmpty());
  }

  /** The model with those values among its outputs. */
  byte[] exposing(Collection<String> values) {
    ModelProto.Builder changed =
        model.toBuilder().setIrVersion(Math.min(Ort.NEWEST_FORMAT, model.getIrVersion()));
    GraphProto.Builder graph = changed.getGraphBuilder();
    values.stream()
        .filter(
            value ->
                graph.getOutputList().stream().noneMatch(output -> output.getName().equals(value)))
        .forEach(value -> graph.addOutput(ValueInfoProto.newBuilder().setName(value)));
    return changed.build().toByteArray();
  }

  private Optional<NodeProto> producer(String value) {
    return model.getGraph().getNodeList().stream()
        .filter(
            node -> node.getOutputList().contains(value) && !node.getOpType().equals("Constant"))
        .findFirst();
  }
}
