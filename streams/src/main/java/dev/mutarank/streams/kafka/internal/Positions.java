package dev.mutarank.streams.kafka.internal;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * How far the pipeline's groups have read some topics, and where those ended a moment later.
 *
 * @param read records that retention has deleted count as read, since nobody will read them now
 * @param ends they include open transactions
 */
public record Positions(
    Deployment deployment, Map<TopicPartition, Long> read, Map<TopicPartition, Long> ends) {

  /** The ends of one topic's partitions. */
  public Map<TopicPartition, Long> endsOf(Topic topic) {
    Map<TopicPartition, Long> own = new HashMap<>(ends);
    own.keySet().removeIf(partition -> !partition.topic().equals(deployment.topic(topic)));
    return own;
  }

  /** How many offsets of a topic its group has yet to commit. */
  public long lag(Topic topic) {
    return unread(endsOf(topic));
  }

  public long unread(Map<TopicPartition, Long> upTo) {
    return upTo.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - read.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  /** For each partition with unread records, the offset at which its group stands. */
  public Map<TopicPartition, Long> behindAt(Topic topic) {
    Map<TopicPartition, Long> behind = new HashMap<>();
    endsOf(topic)
        .forEach(
            (partition, end) -> {
              long offset = read.getOrDefault(partition, 0L);
              if (offset < end) {
                behind.put(partition, offset);
              }
            });
    return behind;
  }
}
