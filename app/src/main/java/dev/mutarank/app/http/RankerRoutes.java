package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.queue.QueueView;
import dev.mutarank.streams.ranker.RankerTopic;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says what the ranker has learned. Its topic is read from the first request on. Thread-safe. */
final class RankerRoutes {
  private static final int HEAD = 1_000;
  private static final int MOST_DOUBTS = 8;

  private final Deployment deployment;
  private final Bundle bundle;
  private final QueueView queue;
  private @Nullable RankerTopic rankers;

  private record Version(int version, String method, long createdAt, String note) {}

  /** How many inputs at the head of the queue have that answer and likelier class. */
  private record Doubt(String predicted, String suggested, long inputs, double meanScore) {}

  /** The versions come newest first, and the doubts by the mistakes that they promise. */
  private record Learned(
      int active,
      boolean pinned,
      List<Version> versions,
      String lastContest,
      int head,
      List<Doubt> doubts) {}

  RankerRoutes(Deployment deployment, Bundle bundle, QueueView queue) {
    this.deployment = deployment;
    this.bundle = bundle;
    this.queue = queue;
  }

  void addTo(Routes routes) {
    routes.get("/rankers", context -> context.json(learned()));
    routes.onClose(this::close);
  }

  private synchronized Learned learned() {
    if (rankers == null) {
      rankers = new RankerTopic(deployment, bundle.id());
    }
    RankerPointer pointer = rankers.pointer();
    List<Priority> head = queue.top(HEAD);
    return new Learned(
        pointer.getVersion(),
        pointer.getPinned(),
        rankers.versions().descendingMap().values().stream()
            .map(
                one ->
                    new Version(
                        one.getVersion(), one.getMethod(), one.getCreatedAt(), one.getNote()))
            .toList(),
        rankers.lastContest().orElse(""),
        head.size(),
        bundle.task() instanceof Classification ? doubts(head) : List.of());
  }

  private static List<Doubt> doubts(List<Priority> head) {
    return head.stream()
        .filter(item -> !item.audit() && !item.suggested().isEmpty())
        .collect(
            Collectors.groupingBy(
                item -> List.of(item.predicted(), item.suggested()),
                Collectors.summarizingDouble(Priority::score)))
        .entrySet()
        .stream()
        .map(
            pair ->
                new Doubt(
                    pair.getKey().get(0),
                    pair.getKey().get(1),
                    pair.getValue().getCount(),
                    pair.getValue().getAverage()))
        .sorted(Comparator.comparingDouble(doubt -> -doubt.inputs * doubt.meanScore))
        .limit(MOST_DOUBTS)
        .toList();
  }

  private synchronized void close() {
    if (rankers != null) {
      rankers.close();
    }
  }
}
