package dev.mutarank.papers;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.table.OnnxModel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** MLPrior's model mutants, as edits of the graphs that scikit-learn exports. */
enum OnnxEdit {
  /**
   * Multiplies every weight by its own whole number from 2 to 10; with more than two classes, the
   * first's only.
   */
  WEIGHTS("LinearClassifier", 20),
  /**
   * Draws a tenth of the nodes, and multiplies each one's threshold by a number between 0 and 1.
   */
  THRESHOLDS("TreeEnsembleClassifier", 100),
  /** Asks 10 to 20 neighbours. */
  NEIGHBOURS("TopK", 5);

  private final String operator;
  private final int count;

  OnnxEdit(String operator, int count) {
    this.operator = operator;
    this.count = count;
  }

  /** The edit for this sort of model. Others, such as naive Bayes, have their cut-off moved. */
  static Optional<OnnxEdit> of(OnnxModel model) {
    Set<String> operators =
        model.proto().getGraph().getNodeList().stream()
            .map(NodeProto::getOpType)
            .collect(Collectors.toSet());
    return Arrays.stream(values()).filter(edit -> operators.contains(edit.operator)).findFirst();
  }

  int count() {
    return count;
  }

  OnnxModel apply(OnnxModel model, SplittableRandom random) {
    ModelProto.Builder copy = model.proto().toBuilder();
    GraphProto.Builder graph = copy.getGraphBuilder();
    NodeProto.Builder node =
        graph.getNodeBuilderList().stream()
            .filter(one -> one.getOpType().equals(operator))
            .findFirst()
            .orElseThrow();
    switch (this) {
      case WEIGHTS ->
          scaleWeights(
              attribute(node, "coefficients"),
              attribute(node, "intercepts").getFloatsCount(),
              () -> random.nextInt(2, 11));
      case THRESHOLDS -> lowerThresholds(attribute(node, "nodes_values"), random);
      case NEIGHBOURS -> setNeighbours(graph, node.getInput(1), random.nextInt(10, 21));
    }
    return new OnnxModel(copy.build().toByteArray());
  }

  /** Two classes are stored as two rows, one the other's negative. */
  static void scaleWeights(AttributeProto.Builder weights, int rows, IntSupplier factors) {
    int width = weights.getFloatsCount() / Math.max(1, rows);
    for (int column = 0; column < width; column++) {
      int factor = factors.getAsInt();
      for (int row = 0; row < (rows == 2 ? 2 : 1); row++) {
        weights.setFloats(row * width + column, factor * weights.getFloats(row * width + column));
      }
    }
  }

  private static void lowerThresholds(AttributeProto.Builder thresholds, SplittableRandom random) {
    int nodes = thresholds.getFloatsCount();
    Arrays.stream(Seeds.permutation(nodes, random))
        .limit((nodes + 9) / 10)
        .forEach(
            node -> thresholds.setFloats(node, random.nextFloat() * thresholds.getFloats(node)));
  }

  /**
   * The count is one constant, and also the last size of the shape that the neighbours' classes
   * take.
   */
  private static void setNeighbours(GraphProto.Builder graph, String constant, long neighbours) {
    TensorProto.Builder count =
        graph.getInitializerBuilderList().stream()
            .filter(tensor -> tensor.getName().equals(constant) && tensor.getInt64DataCount() == 1)
            .findFirst()
            .orElseThrow(OnnxEdit::unknownGraph);
    List<Long> shape = List.of(-1L, count.getInt64Data(0));
    graph.getInitializerBuilderList().stream()
        .filter(tensor -> tensor.getInt64DataList().equals(shape))
        .forEach(tensor -> tensor.setInt64Data(1, neighbours));
    count.setInt64Data(0, neighbours);
  }

  private static AttributeProto.Builder attribute(NodeProto.Builder node, String name) {
    return node.getAttributeBuilderList().stream()
        .filter(attribute -> attribute.getName().equals(name))
        .findFirst()
        .orElseThrow(OnnxEdit::unknownGraph);
  }

  private static BadInputException unknownGraph() {
    return new BadInputException(
        "the paper's mutants edit float32 models as skl2onnx exports them, and this one differs; use the default recipe");
  }
}
