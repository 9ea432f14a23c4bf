package dev.mutarank.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.streams.internal.DeadLetter;
import dev.mutarank.streams.internal.DeadLetterHeaders;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads one topic in a consumer group and writes to ours. An offset is committed only once the
 * brokers have all that came of it, so a crash repeats records and loses none. Not thread-safe.
 */
public final class Relay implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  private final org.apache.kafka.clients.consumer.Consumer<String, byte[]> consumer;
  private final Handler handler;
  private final TopicWriter writer;
  private final Backoff backoff;
  private final MeterRegistry metrics;
  private final Map<TopicPartition, Long> committed = new HashMap<>();

  /** What a connector makes of records. */
  public interface Handler {
    void handle(ConsumerRecord<String, byte[]> record, Relay out);

    /**
     * Called after each round. Returns the first offset of the partition that is still needed, up
     * to {@code position}.
     */
    default long settle(int partition, long position, boolean caughtUp, Relay out) {
      return position;
    }

    /** The partition will be read again from its committed offset, here or elsewhere. */
    default void drop(int partition) {}
  }

  public Relay(
      String name,
      String topic,
      String group,
      Handler handler,
      Deployment deployment,
      MeterRegistry metrics) {
    this.handler = handler;
    this.metrics = metrics;
    backoff = new Backoff(name, metrics);
    writer = new TopicWriter(deployment);
    consumer = deployment.consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, group));
    consumer.subscribe(List.of(topic), new Handover());
  }

  /** Handles what has arrived. If a peer fails, all since the last commit is read again. */
  public void step() {
    ConsumerRecords<String, byte[]> records = consumer.poll(Duration.ofMillis(200));
    records.forEach(
        record ->
            committed.putIfAbsent(
                new TopicPartition(record.topic(), record.partition()), record.offset()));
    if (!backoff.attempt(() -> pass(records))) {
      committed.forEach(
          (partition, offset) -> {
            handler.drop(partition.partition());
            consumer.seek(partition, offset);
          });
    }
  }

  public void write(Topic topic, String id, JsonNode value) {
    byte[] bytes = Json.bytes(value);
    if (bytes.length + id.getBytes(UTF_8).length > Envelopes.LARGEST_RECORD) {
      throw new BadRecordException(
          "it gives a record of more than " + Envelopes.LARGEST_RECORD + " bytes");
    }
    writer.write(topic, id, bytes);
  }

  /**
   * Names the record's place, and holds none of its content, which may have fields that must not be
   * copied.
   */
  public void deadLetter(ConsumerRecord<String, byte[]> record, String cause, String detail) {
    DeadLetterHeaders about =
        new DeadLetterHeaders(cause, detail, record.topic(), record.partition(), record.offset());
    about.log();
    writer.write(Topic.DEAD_LETTERS, "", new byte[0], about.toHeaders());
    metrics.counter("mutarank.dead.letters", "cause", cause).increment();
  }

  private void pass(ConsumerRecords<String, byte[]> records) {
    for (ConsumerRecord<String, byte[]> record : records) {
      try {
        handler.handle(record, this);
      } catch (BadRecordException | BadInputException e) {
        deadLetter(record, DeadLetter.MALFORMED, String.valueOf(e.getMessage()));
      } catch (PeerException | KafkaUnavailableException | KafkaException e) {
        throw e;
      } catch (RuntimeException | StackOverflowError e) {
        // Its message may hold fields that must not be copied.
        deadLetter(record, "failed", "reading it caused a " + e.getClass().getName());
      }
    }
    try {
      Map<TopicPartition, OffsetAndMetadata> due = new HashMap<>();
      committed.forEach(
          (partition, offset) -> {
            long needed =
                handler.settle(
                    partition.partition(),
                    consumer.position(partition),
                    consumer.currentLag(partition).orElse(1) == 0,
                    this);
            if (needed > offset) {
              due.put(partition, new OffsetAndMetadata(needed));
            }
          });
      writer.flush();
      consumer.commitSync(due);
      due.forEach((partition, offset) -> committed.replace(partition, offset.offset()));
    } catch (CommitFailedException
        | RebalanceInProgressException
        | org.apache.kafka.common.errors.TimeoutException e) {
      LOG.info("Offsets were not committed, so some records may be read twice: {}", e.getMessage());
    }
  }

  private final class Handover implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      partitions.forEach(partition -> handler.drop(partition.partition()));
      committed.keySet().removeAll(partitions);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
  }

  @Override
  public void close() {
    try (writer) {
      consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ofSeconds(5)));
    }
  }
}
