package dev.mutarank.streams.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of one partition in memory, with Kafka's mock clients on it. */
public final class MockTopic {
  private static final Deployment DEPLOYMENT = new Deployment("127.0.0.1:1", "test", Map.of());

  public final TopicPartition partition;

  /** The records that are acknowledged. */
  public final List<ProducerRecord<String, byte[]>> stored = new ArrayList<>();

  /** While this is set, every write fails. */
  public boolean refusesWrites;

  public MockTopic(Topic topic) {
    partition = new TopicPartition(DEPLOYMENT.topic(topic), 0);
  }

  public void add(String key, byte[] value) {
    add(key, value, new RecordHeaders());
  }

  public void add(String key, byte[] value, Headers headers) {
    stored.add(new ProducerRecord<>(partition.topic(), 0, key, value, headers));
  }

  /** A consumer with no assignment yet. After a seek it reads the same records again. */
  public MockConsumer<String, byte[]> consumer() {
    MockConsumer<String, byte[]> consumer =
        new MockConsumer<>("earliest") {
          @Override
          public synchronized ConsumerRecords<String, byte[]> poll(Duration timeout) {
            if (assignment().contains(partition)) {
              for (int at = (int) position(partition); at < stored.size(); at++) {
                ProducerRecord<String, byte[]> record = stored.get(at);
                addRecord(
                    new ConsumerRecord<>(
                        partition.topic(),
                        0,
                        at,
                        0,
                        org.apache.kafka.common.record.TimestampType.NO_TIMESTAMP_TYPE,
                        0,
                        0,
                        record.key(),
                        record.value(),
                        record.headers(),
                        Optional.empty()));
              }
            }
            return super.poll(timeout);
          }

          @Override
          public synchronized Map<TopicPartition, Long> endOffsets(
              Collection<TopicPartition> partitions) {
            return Map.of(partition, (long) stored.size());
          }
        };
    consumer.updateBeginningOffsets(Map.of(partition, 0L));
    return consumer;
  }

  public TopicReader reader() {
    return new TopicReader(DEPLOYMENT, Set.of(partition), consumer());
  }

  /** A writer whose records are stored or refused only when it flushes. */
  public TopicWriter writer() {
    return new TopicWriter(
        DEPLOYMENT,
        new MockProducer<>(false, null, new StringSerializer(), new ByteArraySerializer()) {
          @Override
          public synchronized void flush() {
            for (ProducerRecord<String, byte[]> record : history()) {
              if (refusesWrites || !record.topic().equals(partition.topic())) {
                errorNext(new NotEnoughReplicasException("the write was refused"));
              } else {
                stored.add(record);
                completeNext();
              }
            }
            clear();
          }
        });
  }
}
