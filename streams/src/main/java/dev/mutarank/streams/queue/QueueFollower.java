package dev.mutarank.streams.queue;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Retention;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.LoggerFactory;

/** Feeds a {@link QueueView} from its two topics. Not thread-safe. */
public final class QueueFollower implements AutoCloseable {
  private final Map<String, Long> settledAt = new LinkedHashMap<>();
  private final QueueView view;
  private final TopicReader items;
  private final TopicReader settled;

  /** Returns once the view is current. */
  public QueueFollower(Deployment deployment, QueueView view) {
    this.view = view;
    items = TopicReader.following(deployment, Topic.PRIORITY);
    settled = TopicReader.following(deployment, Topic.SETTLED);
    try {
      items.catchUp(view);
      catchUpSettled();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /**
   * Reads labels' signatures before removals, so that a labeled input's duplicate is not offered.
   */
  public void step() {
    List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    items.pollRecords(records::add);
    if (records.stream().anyMatch(record -> record.value() == null)) {
      try {
        catchUpSettled();
      } catch (KafkaUnavailableException e) {
        LoggerFactory.getLogger(QueueFollower.class)
            .info("Duplicates may show for a while: {}", e.getMessage());
      }
    } else {
      settled.pollArrived(this::settle);
    }
    records.forEach(record -> view.record(record.key(), record.value()));
    expire();
  }

  private void catchUpSettled() {
    settled.catchUpBy(() -> settled.pollRecords(this::settle) > 0);
    expire();
  }

  private void settle(ConsumerRecord<String, byte[]> record) {
    settledAt.remove(record.key());
    settledAt.put(record.key(), record.timestamp());
    view.settle(record.key(), record.value());
  }

  /** Retention sends no tombstones, so the view ages its own copy. */
  private void expire() {
    long oldest = System.currentTimeMillis() - Retention.SETTLED.toMillis();
    List<String> due =
        settledAt.entrySet().stream()
            .takeWhile(label -> label.getValue() < oldest)
            .map(Map.Entry::getKey)
            .toList();
    due.forEach(settledAt::remove);
    due.forEach(id -> view.settle(id, null));
  }

  @Override
  public void close() {
    try (settled) {
      items.close();
    }
  }
}
