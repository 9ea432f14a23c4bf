package dev.mutarank.streams;

import dev.mutarank.streams.topology.Limits;
import java.time.Duration;

/**
 * The queue's shape and bounds.
 *
 * @param partitions for topics that do not exist yet
 * @param maxPending shared evenly among the partitions
 */
public record QueueSettings(
    int partitions,
    int shards,
    int maxPending,
    Duration maxAge,
    Duration replayHorizon,
    Duration labelHorizon) {
  public static final QueueSettings DEFAULTS =
      new QueueSettings(
          4, 1, 1_000_000, Duration.ofDays(30), Duration.ofDays(30), Duration.ofDays(45));

  private static final Duration TASK_DEADLINE = Duration.ofSeconds(30);
  private static final int TRIES = 3;

  Limits limits(int actualPartitions) {
    return new Limits(
        shards,
        Math.max(1, maxPending / actualPartitions),
        maxAge,
        replayHorizon,
        labelHorizon,
        TASK_DEADLINE,
        TRIES);
  }
}
