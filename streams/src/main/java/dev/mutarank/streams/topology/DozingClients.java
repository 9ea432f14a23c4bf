package dev.mutarank.streams.topology;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * The usual clients of Kafka Streams, except that a thread with nothing to do waits long for its
 * next record. Its processors tick between two waits, and each tick ends in a transaction, so an
 * idle thread then costs little.
 *
 * @param news changes whenever something other than a record calls for a tick
 */
record DozingClients(ThreadSchedules schedules, Supplier<Object> news)
    implements KafkaClientSupplier {
  private static final Duration NAP = Duration.ofSeconds(1);

  private static final int NAPS = 15;

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    return Admin.create(config);
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
      @Override
      public void beginTransaction() {
        super.beginTransaction();
        schedules.ofCurrentThread().alertness().setInTransaction(true);
      }

      @Override
      public void commitTransaction() {
        schedules.ofCurrentThread().alertness().setInTransaction(false);
        super.commitTransaction();
      }

      @Override
      public void abortTransaction() {
        schedules.ofCurrentThread().alertness().setInTransaction(false);
        super.abortTransaction();
      }
    };
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
      @Override
      public ConsumerRecords<byte[], byte[]> poll(Duration wait) {
        ThreadSchedules.Schedule schedule = schedules.ofCurrentThread();
        Alertness alertness = schedule.alertness();
        ConsumerRecords<byte[], byte[]> records = super.poll(wait);
        for (int nap = 0;
            nap < NAPS && records.isEmpty() && !wait.isZero() && mayDoze(alertness);
            nap++) {
          schedule.commits().dozed();
          records = super.poll(NAP);
        }
        if (!records.isEmpty()) {
          alertness.keepUp(System.currentTimeMillis());
        }
        return records;
      }

      /** Partitions are paused while their stores are restored, or their records are in hand. */
      private boolean mayDoze(Alertness alertness) {
        long now = System.currentTimeMillis();
        alertness.hear(List.of(news.get(), assignment()), now);
        return !alertness.isAlert(now) && paused().isEmpty();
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
        return super.poll(wait.compareTo(NAP) < 0 ? NAP : wait);
      }
    };
  }
}
