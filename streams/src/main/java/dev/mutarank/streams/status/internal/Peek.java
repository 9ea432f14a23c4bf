package dev.mutarank.streams.status.internal;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Takes short looks at a deployment's topics, all through one consumer. Not thread-safe. */
final class Peek implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(50);

  private final Deployment deployment;
  private final Consumer<String, byte[]> consumer;

  Peek(Deployment deployment) {
    this.deployment = deployment;
    // A fetch that waits for more at one topic's end would hold up the look at the next.
    consumer =
        deployment.consumer(
            Map.of(
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 5,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 10_000));
  }

  /** How many offsets the topic spans, which is at least how many records it holds. */
  long span(Topic topic) {
    List<TopicPartition> partitions = partitionsOf(topic);
    return sum(consumer.endOffsets(partitions, PATIENCE))
        - sum(consumer.beginningOffsets(partitions, PATIENCE));
  }

  /** Reads the last {@code offsets} of each partition. */
  void readLast(
      Topic topic,
      long offsets,
      java.util.function.Consumer<ConsumerRecord<String, byte[]>> action) {
    List<TopicPartition> partitions = partitionsOf(topic);
    Map<TopicPartition, Long> from = new HashMap<>(consumer.beginningOffsets(partitions, PATIENCE));
    consumer
        .endOffsets(partitions, PATIENCE)
        .forEach((partition, end) -> from.merge(partition, end - offsets, Math::max));
    read(
        from,
        record -> {
          action.accept(record);
          return true;
        });
  }

  /** Where the records from that time on start, in each partition that has any. */
  Map<TopicPartition, Long> since(Topic topic, long time) {
    Map<TopicPartition, Long> from = new HashMap<>();
    consumer
        .offsetsForTimes(
            partitionsOf(topic).stream().collect(Collectors.toMap(one -> one, any -> time)),
            PATIENCE)
        .forEach(
            (partition, found) ->
                Optional.ofNullable(found).ifPresent(one -> from.put(partition, one.offset())));
    return from;
  }

  Map<TopicPartition, Long> ends(Set<TopicPartition> partitions) {
    return consumer.endOffsets(partitions, PATIENCE);
  }

  /** Reads each partition from its offset, to its present end or until {@code goOn} says no. */
  void read(Map<TopicPartition, Long> from, Predicate<ConsumerRecord<String, byte[]>> goOn) {
    Map<TopicPartition, Long> open = new HashMap<>(ends(from.keySet()));
    consumer.assign(from.keySet());
    from.forEach(consumer::seek);
    while (true) {
      open.entrySet().removeIf(end -> consumer.position(end.getKey(), PATIENCE) >= end.getValue());
      if (open.isEmpty()) {
        return;
      }
      consumer.assign(Set.copyOf(open.keySet()));
      ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
      for (TopicPartition partition : records.partitions()) {
        if (!records.records(partition).stream().allMatch(goOn)) {
          open.remove(partition);
        }
      }
      if (records.isEmpty()) {
        // Fails if the brokers have gone, where polling alone would wait for ever.
        ends(open.keySet());
      }
    }
  }

  /** A topic that does not exist has none. */
  private List<TopicPartition> partitionsOf(Topic topic) {
    return consumer.partitionsFor(deployment.topic(topic), PATIENCE).stream()
        .map(one -> new TopicPartition(one.topic(), one.partition()))
        .toList();
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public void close() {
    consumer.close();
  }
}
