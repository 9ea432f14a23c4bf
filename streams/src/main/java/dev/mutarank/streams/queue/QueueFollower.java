package dev.mutarank.streams.queue;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.LoggerFactory;

/** Feeds a {@link QueueView} from its two topics. Not thread-safe. */
public final class QueueFollower implements AutoCloseable {
  private final QueueView view;
  private final TopicReader items;
  private final TopicReader settled;

  /** Returns once the view is current. */
  public QueueFollower(Deployment deployment, QueueView view) {
    this.view = view;
    items = new TopicReader(deployment, Topic.PRIORITY);
    settled = new TopicReader(deployment, Topic.SETTLED);
    items.catchUp(view);
    settled.catchUp(view::settle);
  }

  /**
   * Reads labels' signatures before removals, so that a labeled input's duplicate is not offered.
   */
  public void step() {
    List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    items.pollRecords(records::add);
    if (records.stream().anyMatch(record -> record.value() == null)) {
      try {
        settled.catchUp(view::settle);
      } catch (KafkaUnavailableException e) {
        LoggerFactory.getLogger(QueueFollower.class)
            .info("Duplicates may show for a while: {}", e.getMessage());
      }
    } else {
      settled.pollArrived(view::settle);
    }
    records.forEach(record -> view.record(record.key(), record.value()));
  }

  @Override
  public void close() {
    try (settled) {
      items.close();
    }
  }
}
