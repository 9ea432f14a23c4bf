package dev.mutarank.streams;

import dev.mutarank.streams.log.internal.LogEvent;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Tells when inputs have waited too long with none of them scored. One thread updates it, and any
 * may ask.
 */
final class StallWatch {
  /** Longer than a worker's first batch on the largest graph that was measured. */
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Map<Map.Entry<TopicPartition, Long>, Long> behindSince = new HashMap<>();
  private Counts last = new Counts(Map.of(), 0, 0);
  private long firstMisrouted = Long.MAX_VALUE;
  private long lastMisrouted;
  private volatile boolean stalled;

  /**
   * How far scoring has come.
   *
   * @param behindAt the workers' offset in each partition with unread tasks
   * @param misrouted how many tasks have met a worker with another bundle
   */
  record Counts(Map<TopicPartition, Long> behindAt, double scored, double misrouted) {}

  void update(Counts progress, long now) {
    behindSince.keySet().retainAll(progress.behindAt().entrySet());
    progress
        .behindAt()
        .forEach((partition, offset) -> behindSince.putIfAbsent(Map.entry(partition, offset), now));
    if (progress.scored() > last.scored() || now - lastMisrouted > PATIENCE.toMillis()) {
      firstMisrouted = Long.MAX_VALUE;
    }
    if (progress.misrouted() > last.misrouted()) {
      firstMisrouted = Math.min(firstMisrouted, now);
      lastMisrouted = now;
    }
    last = progress;
    long oldest = behindSince.values().stream().reduce(firstMisrouted, Math::min);
    boolean found = oldest < now - PATIENCE.toMillis();
    if (found && !stalled) {
      LogEvent.STALL_BEGAN.log(
          "Scoring has stalled: inputs have waited %d minutes for a verdict. Check that workers run with this bundle, and their logs"
              .formatted(PATIENCE.toMinutes()),
          Map.of("stall", "verdicts"));
    } else if (stalled && !found) {
      LogEvent.STALL_ENDED.log("Verdicts come again", Map.of("stall", "verdicts"));
    }
    stalled = found;
  }

  boolean isStalled() {
    return stalled;
  }
}
