package dev.mutarank.streams.status.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.internal.Positions;
import dev.mutarank.streams.status.internal.Status.Lag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Measures what each stage has yet to read. A topic that is absent has nothing. */
record Lags(Peek peek, long now) {
  private static final List<Topic> STAGES =
      List.of(
          Topic.INPUTS,
          Topic.LABELS,
          Topic.CLAIMS,
          Topic.GRAPH,
          Topic.DESK,
          Topic.EVENTS,
          Topic.TASKS,
          Topic.VERDICTS);

  List<Lag> of(Deployment deployment) {
    try (Backlog backlog = new Backlog(deployment)) {
      Positions look = backlog.look(STAGES);
      return STAGES.stream().map(topic -> lag(topic, look.behindAt(topic))).toList();
    }
  }

  /** A partition that has only transactions' marks left to read is not behind. */
  private Lag lag(Topic topic, Map<TopicPartition, Long> behindAt) {
    Map<TopicPartition, Long> waitingSince = new HashMap<>();
    peek.read(
        behindAt,
        record -> {
          waitingSince.put(
              new TopicPartition(record.topic(), record.partition()), record.timestamp());
          return false;
        });
    return new Lag(
        topic.suffix(),
        peek.ends(waitingSince.keySet()).entrySet().stream()
            .mapToLong(end -> end.getValue() - requireNonNull(behindAt.get(end.getKey())))
            .sum(),
        (now - waitingSince.values().stream().filter(time -> time > 0).reduce(now, Math::min))
            / 1000);
  }
}
