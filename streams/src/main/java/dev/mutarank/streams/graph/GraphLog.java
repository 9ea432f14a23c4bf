package dev.mutarank.streams.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads the checked graph updates, in their one order. Not thread-safe. */
public final class GraphLog implements AutoCloseable {
  private final TopicReader reader;
  private long upTo;

  /** Receives some changes, which may be none, and the offset up to which it has now had all. */
  @FunctionalInterface
  public interface Follower {
    void follow(List<Surroundings.Logged> changes, long upTo);
  }

  public GraphLog(Deployment deployment) {
    this(TopicReader.following(deployment, Topic.GRAPH_LOG));
  }

  GraphLog(TopicReader reader) {
    this.reader = reader;
  }

  /** Hands over what has arrived, waiting briefly if nothing has. */
  public void poll(Follower follower) {
    List<Surroundings.Logged> changes = new ArrayList<>();
    reader.pollRecords(record -> add(record, changes));
    try {
      upTo = reader.position();
    } catch (KafkaUnavailableException e) {
      upTo = changes.isEmpty() ? upTo : changes.get(changes.size() - 1).offset() + 1;
    }
    follower.follow(changes, upTo);
  }

  /** Hands over all that was committed when the call began. */
  public void catchUp(Follower follower) {
    reader.catchUpBy(
        () -> {
          long before = upTo;
          poll(follower);
          return upTo > before;
        });
  }

  /** A tombstone only erases an update from the log. */
  private static void add(
      ConsumerRecord<String, byte[]> record, List<Surroundings.Logged> changes) {
    if (record.value() != null) {
      changes.add(new Surroundings.Logged(record.offset(), new String(record.value(), UTF_8)));
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
