package dev.mutarank.streams.internal;

import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Tells when a ranker has reached the whole queue. */
public final class Reranking {
  private Reranking() {}

  /**
   * Waits until every pending input has a score of that version or a later one; false if time ran
   * out.
   */
  public static boolean await(
      Deployment deployment, String bundle, int version, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    Set<String> behind = new HashSet<>();
    TopicReader.Listener listener =
        (id, value) -> {
          if (value == null || isScoredBy(value, bundle, version)) {
            behind.remove(id);
          } else {
            behind.add(id);
          }
        };
    try (TopicReader queue = new TopicReader(deployment, Topic.PRIORITY)) {
      queue.catchUp(listener);
      while (!behind.isEmpty() && System.nanoTime() - deadline < 0) {
        queue.poll(listener);
      }
    }
    return behind.isEmpty();
  }

  /** A record that cannot be read is in no queue, and is not waited for. */
  private static boolean isScoredBy(byte[] value, String bundle, int version) {
    try {
      Priority item = Priority.decode(value);
      return item.bundle().equals(bundle) && item.ranker() >= version;
    } catch (BadRecordException e) {
      return true;
    }
  }
}
