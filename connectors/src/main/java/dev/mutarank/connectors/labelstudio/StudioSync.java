package dev.mutarank.connectors.labelstudio;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.LabelRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Keeps a short backlog of the queue's head in Label Studio, and fetches annotations that no
 * webhook brought. The project itself is the only record of what was imported. Not thread-safe.
 */
public final class StudioSync {
  private final StudioApi api;
  private final Queue queue;
  private final int backlog;
  private final Duration importTime;
  private final Map<String, Set<String>> fetched = new HashMap<>();

  /** Claimed items that the project does not show yet, by id. */
  private final Map<String, Item> outgoing = new LinkedHashMap<>();

  private long lastImport;

  /** A claimed input, as a person reads it. */
  public record Item(Priority place, String text) {}

  /**
   * Our side.
   *
   * @param claim takes up to so many items
   * @param hold keeps an item from other labelers for a while longer
   * @param label returns once the label is stored
   */
  public record Queue(
      IntFunction<List<Item>> claim, Consumer<String> hold, Consumer<LabelRecord> label) {}

  /**
   * An import that failed or timed out may still land, so none is repeated within {@code
   * importTime}.
   */
  public StudioSync(StudioApi api, Queue queue, int backlog, Duration importTime) {
    this.api = api;
    this.queue = queue;
    this.backlog = backlog;
    this.importTime = importTime;
  }

  /**
   * Reads the project, then tops it up.
   *
   * @throws PeerException if Label Studio fails; the next round goes on from there
   */
  public void round() {
    Set<String> known = new HashSet<>();
    List<String> open = new ArrayList<>();
    api.forEachTask(task -> read(task, known, open));
    outgoing.keySet().removeAll(known);
    Stream.concat(open.stream(), outgoing.keySet().stream()).forEach(queue.hold());
    if (!outgoing.isEmpty() && System.currentTimeMillis() - lastImport < importTime.toMillis()) {
      return;
    }
    int room = backlog - open.size() - outgoing.size();
    if (room > 0) {
      for (Item item : queue.claim().apply(room)) {
        if (known.contains(item.place().id())) {
          // It has returned to the queue, and its annotation will take it out again.
          fetched.remove(item.place().id());
        } else {
          outgoing.put(item.place().id(), item);
        }
      }
    }
    if (!outgoing.isEmpty()) {
      try {
        api.importTasks(outgoing.values().stream().map(StudioTasks::task).toList());
      } finally {
        lastImport = System.currentTimeMillis();
      }
    }
  }

  private void read(JsonNode task, Set<String> known, List<String> open) {
    String id = StudioTasks.idOf(task);
    if (!id.isEmpty() && known.add(id) && task.path("annotations").isEmpty()) {
      open.add(id);
    }
    for (JsonNode annotation : task.path("annotations")) {
      String version =
          annotation.path("id").asText() + "@" + annotation.path("updated_at").asText();
      Set<String> versions = fetched.computeIfAbsent(id, key -> new HashSet<>());
      if (!versions.contains(version)) {
        StudioTasks.label(id, annotation).ifPresent(queue.label());
        versions.add(version);
      }
    }
  }
}
