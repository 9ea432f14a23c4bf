package dev.mutarank.engine.node;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.engine.kind.Surroundings;
import java.util.Optional;

/**
 * A live label as the graph log holds it. Released readers of that log know only nodes and edges,
 * so the record also reads as the removal of an edge that no graph has.
 *
 * @param label empty where a label is taken back
 */
record NodeLabel(String id, String label) {
  private static final String NO_NODE = "(label)";
  private static final String FIELD = "label";

  /** The label that a record of the log holds, if it is one. */
  static Optional<NodeLabel> of(GraphUpdate update, String json) {
    return update instanceof GraphUpdate.SetEdge edge && edge.source().equals(NO_NODE)
        ? Optional.ofNullable(Json.object(json, "the update").get(FIELD))
            .map(label -> new NodeLabel(edge.target(), label.asText()))
        : Optional.empty();
  }

  Surroundings.Change toChange() {
    GraphUpdate carrier = new GraphUpdate.SetEdge(NO_NODE, id, false);
    return new Surroundings.Change(
        carrier.key(), Json.object(carrier.json(), "the update").put(FIELD, label).toString());
  }
}
