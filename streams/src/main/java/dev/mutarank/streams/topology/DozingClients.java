package dev.mutarank.streams.topology;

import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.clients.producer.KafkaProducer;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.consumer.KafkaConsumer;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.streams.KafkaClientSupplier;
/**
 * The usual clients of Kafka Streams, except that a thread with nothing to do waits long for its
 * next record. Its processors tick between two waits, so an idle thread then ticks seldom.
 */
record DozingClients(ThreadSchedules schedules) implements KafkaClientSupplier {
  private static final Duration DOZE = Duration.ofSeconds(1);

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    return Admin.create(config);
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
      @Override
      public ConsumerRecords<byte[], byte[]> poll(Duration wait) {
        Alertness own = schedules.ofCurrentThread().alertness();
        // Partitions are paused while their stores are restored, or their records are in hand.
        boolean dozes = !wait.isZero() && !own.isAlert(System.currentTimeMillis()) && !assignment().isEmpty() && paused().isEmpty();
        ConsumerRecords<byte[], byte[]> records = super.poll(dozes ? DOZE : wait);
        if (!records.isEmpty()) {
          own.keepUp(System.currentTimeMillis());
        }
        return records;
      }
    };
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Its thread only copies rankers, so it has nothing to do between records. */
  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
      @Override
      public ConsumerRecords<byte[], byte[]> poll(Duration wait) {
        return super.poll(wait.compareTo(DOZE) < 0 ? DOZE : wait);
      }
    };
  }
}
