package dev.mutarank.engine.wholegraph.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.internal.NestedCell;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.internal.Drawing;
import dev.mutarank.engine.graph.internal.NodeTable;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Prediction;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A whole graph as an input's fields: {@code nodes} has a list of numbers for each node, and {@code
 * edges} pairs of their places. {@code features} may name those numbers.
 *
 * @param featureNames in the order that the model reads them
 * @param undirected whether each linked pair is joined in both directions on reading
 */
record GraphJson(List<String> featureNames, boolean undirected) {
  static final int MOST_NODES = 10_000;
  static final int MOST_EDGES = 200_000;

  private static final String FEATURES = "features";
  private static final String NODES = "nodes";
  private static final String EDGES = "edges";

  /** Whether the fields seem meant as a graph, even under other names. */
  static boolean isIn(ObjectNode fields) {
    return has(fields, NODES)
        || has(fields, EDGES)
        || fields
            .propertyStream()
            .anyMatch(
                field ->
                    !field.getKey().equals(Prediction.FIELD)
                        && NestedCell.opened(field.getValue()).isContainerNode());
  }

  static void checkSize(int nodes, long edges) {
    if (nodes > MOST_NODES || edges > MOST_EDGES) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "the graph has over %,d %s, which is the limit for a whole graph; split it",
              nodes > MOST_NODES ? MOST_NODES : MOST_EDGES,
              nodes > MOST_NODES ? NODES : EDGES));
    }
  }

  /** With the names of the features, for a reader that may want them in another order. */
  ObjectNode writeNamed(SmallGraph graph) {
    ObjectNode fields = write(graph);
    featureNames.forEach(fields.putArray(FEATURES)::add);
    return fields;
  }

  ObjectNode write(SmallGraph graph) {
    ObjectNode fields = JsonNodeFactory.instance.objectNode();
    ArrayNode nodes = fields.putArray(NODES);
    for (FeatureRow row : graph.features()) {
      ArrayNode numbers = nodes.addArray();
      for (float value : row.dense(featureNames.size())) {
        numbers.add(
            value == (int) value ? numbers.numberNode((int) value) : numbers.numberNode(value));
      }
    }
    ArrayNode edges = fields.putArray(EDGES);
    graph.edges().forEach((from, to) -> edges.addArray().add(from).add(to));
    return fields;
  }

  SmallGraph read(ObjectNode fields) {
    JsonNode nodes = list(fields, NODES, "a list of numbers for each node, as in [[1,0],[0,1]]");
    JsonNode edges = list(fields, EDGES, "pairs of the nodes' places, as in [[0,1],[1,0]], or []");
    if (nodes.isEmpty()) {
      throw new BadInputException("the graph has no node; give at least one");
    }
    checkSize(nodes.size(), edges.size());
    List<String> names =
        has(fields, FEATURES)
            ? list(fields, FEATURES, "a name for each of a node's numbers")
                .valueStream()
                .map(JsonNode::asText)
                .toList()
            : featureNames;
    List<Integer> places = NodeTable.placesOf(featureNames, names, "the graph");
    SmallGraph graph =
        new SmallGraph(
            IntStream.range(0, nodes.size())
                .mapToObj(i -> node(nodes.get(i), i, names, places))
                .toList(),
            Edges.collect(
                nodes.size(),
                visitor ->
                    edges.forEach(
                        pair ->
                            visitor.edge(end(pair, 0, nodes.size()), end(pair, 1, nodes.size())))));
    return undirected ? graph.undirected() : graph;
  }

  /** A table gives every row each column, if only as an empty text. */
  private static boolean has(ObjectNode fields, String name) {
    return fields.path(name).isContainerNode() || !fields.path(name).asText("").isEmpty();
  }

  private static JsonNode list(ObjectNode fields, String name, String form) {
    JsonNode list = NestedCell.opened(fields.path(name));
    if (!list.isArray()) {
      throw new BadInputException("the graph has no list \"%s\"; give %s".formatted(name, form));
    }
    return list;
  }

  private static FeatureRow node(
      JsonNode numbers, int node, List<String> names, List<Integer> places) {
    if (!numbers.isArray() || numbers.size() != names.size()) {
      throw new BadInputException(
          "node %d of the graph is %s; give a list of %s, one for each feature"
              .formatted(node, quote(numbers.toString()), Drawing.count(names.size(), "number")));
    }
    float[] values = new float[places.size()];
    for (int i = 0; i < values.length; i++) {
      JsonNode number = numbers.get(places.get(i));
      values[i] = number.isNumber() ? number.floatValue() : Float.NaN;
      if (!Float.isFinite(values[i])) {
        throw new BadInputException(
            "node %d of the graph has %s for the feature %s; give a finite number"
                .formatted(node, quote(number.toString()), quote(names.get(places.get(i)))));
      }
    }
    return FeatureRow.of(values);
  }

  private static int end(JsonNode pair, int side, int nodes) {
    if (!pair.isArray() || pair.size() != 2) {
      throw new BadInputException(
          "the graph has the edge %s; give each edge as a pair such as [0,1] (transpose an edge_index)"
              .formatted(quote(pair.toString())));
    }
    JsonNode end = pair.get(side);
    if (!end.canConvertToExactIntegral() || end.doubleValue() < 0 || end.doubleValue() >= nodes) {
      throw new BadInputException(
          "the graph's edge %s names an unknown node; name each end by its place in \"nodes\", from 0 to %d"
              .formatted(quote(pair.toString()), nodes - 1));
    }
    return end.intValue();
  }
}
