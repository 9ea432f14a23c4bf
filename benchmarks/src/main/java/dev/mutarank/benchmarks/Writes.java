package dev.mutarank.benchmarks;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;

/**
 * Counts the records that a deployment writes, to its topics and its changelogs, besides the
 * inputs.
 */
final class Writes implements AutoCloseable {
  private final Consumer<String, byte[]> consumer;

  /** Counts from now on. */
  Writes(Deployment deployment) {
    consumer = deployment.consumer(Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 10_000));
    consumer.assign(
        consumer.listTopics().values().stream()
            .flatMap(List::stream)
            .filter(
                one ->
                    one.topic().startsWith(deployment.prefix() + ".")
                        && !one.topic().equals(deployment.topic(Topic.INPUTS)))
            .map(one -> new TopicPartition(one.topic(), one.partition()))
            .toList());
    consumer.endOffsets(consumer.assignment()).forEach(consumer::seek);
  }

  /** Reads them all, since offsets would count transaction markers too. */
  long count() {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    long count = 0;
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      count += consumer.poll(Duration.ofMillis(100)).count();
    }
    return count;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
