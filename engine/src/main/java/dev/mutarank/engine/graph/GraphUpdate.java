package dev.mutarank.engine.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.archive.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A change to a live graph. Each says what a node or edge is from now on, so that only the latest
 * under each {@link #key} has to be kept.
 */
public sealed interface GraphUpdate {
  /** A later update with the same key makes this one needless. */
  String key();

  /** The ids that it names. */
  List<String> nodes();

  /** As {@link GraphUpdates} reads it. */
  String json();

  /** Adds a node or replaces its features; those not listed are zero. */
  record PutNode(String id, Map<String, Float> features) implements GraphUpdate {
    @Override
    public String key() {
      return "node/" + id;
    }

    @Override
    public List<String> nodes() {
      return List.of(id);
    }

    @Override
    public String json() {
      return text(Map.of("node", id, "features", features));
    }
  }

  /**
   * Removes a node and its edges. Adding the node again does not undo that, hence its own key.
   *
   * @param barredUntil for an erased node, the time until which updates that name it are dropped
   */
  record RemoveNode(String id, long barredUntil) implements GraphUpdate {
    public RemoveNode(String id) {
      this(id, 0);
    }

    @Override
    public String key() {
      return "removal/" + id;
    }

    @Override
    public List<String> nodes() {
      return List.of(id);
    }

    @Override
    public String json() {
      return text(Map.of("node", id, "remove", true, "barredUntil", barredUntil));
    }
  }

  /** Leaves exactly one edge from {@code source} to {@code target}, or none. */
  record SetEdge(String source, String target, boolean present) implements GraphUpdate {
    @Override
    public String key() {
      return "edge/" + source.length() + "/" + source + "/" + target;
    }

    @Override
    public List<String> nodes() {
      return List.of(source, target);
    }

    @Override
    public String json() {
      return text(Map.of("source", source, "target", target, "remove", !present));
    }
  }

  private static String text(Map<String, Object> fields) {
    return new String(Json.bytes(new TreeMap<>(fields)), UTF_8);
  }
}
