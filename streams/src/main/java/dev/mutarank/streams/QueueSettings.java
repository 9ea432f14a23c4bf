package dev.mutarank.streams;

import dev.mutarank.streams.kafka.internal.TopicState;
import dev.mutarank.streams.topology.Limits;
import java.time.Duration;

/**
 * The queue's shape and bounds.
 *
 * @param partitions for topics that do not exist yet
 * @param maxPending shared evenly among the partitions
 * @param collapse whether duplicates hide behind one of them
 */
public record QueueSettings(
    int partitions,
    int shards,
    int maxPending,
    Duration maxAge,
    Duration replayHorizon,
    Duration labelHorizon,
    boolean collapse,
    AuditSettings audits) {
  public static final QueueSettings DEFAULTS =
      new QueueSettings(
          4, 1, 1_000_000, Duration.ofDays(30), Duration.ofDays(30), Duration.ofDays(45));

  private static final Duration TASK_DEADLINE = Duration.ofSeconds(30);
  private static final int TRIES = 3;

  /** With duplicates collapsed and the default audits. */
  public QueueSettings(
      int partitions,
      int shards,
      int maxPending,
      Duration maxAge,
      Duration replayHorizon,
      Duration labelHorizon) {
    this(
        partitions,
        shards,
        maxPending,
        maxAge,
        replayHorizon,
        labelHorizon,
        true,
        AuditSettings.DEFAULTS);
  }

  /** The same bounds with other choices. */
  public QueueSettings with(boolean collapsed, AuditSettings otherAudits) {
    return new QueueSettings(
        partitions,
        shards,
        maxPending,
        maxAge,
        replayHorizon,
        labelHorizon,
        collapsed,
        otherAudits);
  }

  Limits limits(TopicState topics) {
    return new Limits(
        shards,
        Math.max(1, maxPending / topics.partitions()),
        maxAge,
        replayHorizon,
        labelHorizon,
        TASK_DEADLINE,
        TRIES,
        collapse,
        audits,
        topics.sizes(),
        topics.observes(),
        topics.hasDesk());
  }
}
