package dev.mutarank.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.schemas.avro.Receipt;
import dev.mutarank.streams.graph.GraphLog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Takes erased inputs out of a live graph. */
final class NodeErasure {
  private NodeErasure() {}

  /**
   * Erases every update that names one of the ids, and removes those nodes. Returns which they
   * were.
   */
  static Set<String> of(Map<String, Receipt> receipts, Deployment deployment) {
    Set<String> nodes = new HashSet<>(receipts.keySet());
    nodes.removeIf(id -> !Objects.requireNonNull(receipts.get(id)).getInGraph());
    try (TopicWriter writer = new TopicWriter(deployment)) {
      for (GraphUpdate update : naming(receipts.keySet(), deployment)) {
        update.nodes().stream().filter(receipts::containsKey).forEach(nodes::add);
        writer.write(Topic.GRAPH_LOG, update.key(), null);
      }
      for (String id : nodes) {
        GraphUpdate removal =
            new GraphUpdate.RemoveNode(id, Objects.requireNonNull(receipts.get(id)).getUntil());
        writer.write(Topic.GRAPH_LOG, removal.key(), removal.json().getBytes(UTF_8));
      }
      writer.flush();
    }
    return nodes;
  }

  private static List<GraphUpdate> naming(Set<String> ids, Deployment deployment) {
    List<GraphUpdate> found = new ArrayList<>();
    try (GraphLog log = new GraphLog(deployment)) {
      log.catchUp(
          (changes, upTo) ->
              changes.stream()
                  .map(change -> GraphUpdates.stored(change.json()))
                  .filter(update -> !Collections.disjoint(update.nodes(), ids))
                  .forEach(found::add));
    }
    return found;
  }
}
