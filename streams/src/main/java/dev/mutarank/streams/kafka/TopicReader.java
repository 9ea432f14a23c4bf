package dev.mutarank.streams.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Reads a whole topic from its start, outside any group. Not thread-safe. */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** A record ends either wait at once, so they only say how often an idle follower stirs. */
  private static final Duration FOLLOWER_POLL = Duration.ofSeconds(1);

  private static final int FOLLOWER_FETCH_MS = 15_000;
  private static final int MOST_RECORDS = 10_000;

  private final Deployment deployment;
  private final Consumer<String, byte[]> consumer;

  /** Asks where the topic ends. A follower's own connection is taken up by a waiting fetch. */
  private final Consumer<String, byte[]> ends;

  private final Duration wait;

  /** Receives a record; a null value is a tombstone. */
  @FunctionalInterface
  public interface Listener {
    void record(String key, byte @Nullable [] value);
  }

  public TopicReader(Deployment deployment, Topic topic) {
    this(
        deployment,
        Backlog.partitions(deployment, topic),
        deployment.consumer(Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, MOST_RECORDS)));
  }

  /** A reader that stays for long, and costs next to nothing while its topic is quiet. */
  public static TopicReader following(Deployment deployment, Topic topic) {
    return following(deployment, Backlog.partitions(deployment, topic));
  }

  /** Follows the changelog of one of the topology's stores, whose records are internal. */
  public static TopicReader ofStore(Deployment deployment, String store, int partitions) {
    return following(
        deployment,
        IntStream.range(0, partitions)
            .mapToObj(number -> new TopicPartition(deployment.changelog(store), number))
            .collect(Collectors.toSet()));
  }

  private static TopicReader following(Deployment deployment, Set<TopicPartition> partitions) {
    return new TopicReader(
        deployment,
        partitions,
        deployment.consumer(
            Map.of(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                MOST_RECORDS,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                FOLLOWER_FETCH_MS)),
        deployment.consumer(Map.of()),
        FOLLOWER_POLL);
  }

  TopicReader(
      Deployment deployment, Set<TopicPartition> partitions, Consumer<String, byte[]> consumer) {
    this(deployment, partitions, consumer, consumer, POLL);
  }

  private TopicReader(
      Deployment deployment,
      Set<TopicPartition> partitions,
      Consumer<String, byte[]> consumer,
      Consumer<String, byte[]> ends,
      Duration wait) {
    this.deployment = deployment;
    this.ends = ends;
    this.wait = wait;
    this.consumer = consumer;
    consumer.assign(partitions);
    consumer.seekToBeginning(partitions);
  }

  /** Reads up to the last record that was committed when the call began. */
  public void catchUp(Listener listener) {
    catchUpBy(() -> poll(listener) > 0);
  }

  /** As above, by repeating {@code poll}, which says whether it got anywhere. */
  public void catchUpBy(BooleanSupplier poll) {
    try {
      Map<TopicPartition, Long> upTo = endOffsets();
      while (upTo.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey(), Deployment.PATIENCE) < end.getValue())) {
        if (!poll.getAsBoolean()) {
          // Fails if the brokers have gone, where polling alone would wait for ever.
          endOffsets();
        }
      }
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw deployment.explain(e);
    }
  }

  /** Leaves out everything that the topic holds now. */
  public void skipToEnd() {
    endOffsets().forEach(consumer::seek);
  }

  private Map<TopicPartition, Long> endOffsets() {
    return ends.endOffsets(consumer.assignment(), Deployment.PATIENCE);
  }

  /** Reads what has arrived, waiting briefly if nothing has. Returns how many records that was. */
  public int poll(Listener listener) {
    return pollRecords(record -> listener.record(record.key(), record.value()));
  }

  /** Reads what has arrived, without waiting. */
  public void pollArrived(java.util.function.Consumer<ConsumerRecord<String, byte[]>> listener) {
    read(Duration.ZERO, listener);
  }

  /** As {@link #poll}, with each record's place. */
  public int pollRecords(java.util.function.Consumer<ConsumerRecord<String, byte[]>> listener) {
    return read(wait, listener);
  }

  /** The offset to read next, in a topic of one partition. */
  public long position() {
    try {
      return consumer.position(consumer.assignment().iterator().next(), Deployment.PATIENCE);
    } catch (org.apache.kafka.common.errors.TimeoutException e) {
      throw deployment.explain(e);
    }
  }

  private int read(
      Duration patience, java.util.function.Consumer<ConsumerRecord<String, byte[]>> listener) {
    if (consumer.assignment().isEmpty()) {
      LockSupport.parkNanos(patience.toNanos());
      return 0;
    }
    ConsumerRecords<String, byte[]> records = consumer.poll(patience);
    for (ConsumerRecord<String, byte[]> record : records) {
      if (record.key() != null) {
        listener.accept(record);
      }
    }
    return records.count();
  }

  @Override
  public void close() {
    // There is nothing to commit, and a last word to the brokers would wait for the fetch.
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    ends.close(CloseOptions.timeout(Duration.ZERO));
  }
}
