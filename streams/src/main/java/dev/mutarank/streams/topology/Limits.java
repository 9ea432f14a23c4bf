package dev.mutarank.streams.topology;

import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.kafka.internal.RecordSizes;
import java.time.Duration;

/**
 * The bounds that the topology keeps.
 *
 * @param shards how many tasks each input's mutants are split into
 * @param pendingPerPartition past this many, the lowest score leaves the queue
 * @param maxAge how long an input may stay, counted from its admission
 * @param replayHorizon how long an expired or dead input is remembered, so that a replay does not
 *     revive it
 * @param labelHorizon how long after its admission a label still finds an input's features
 * @param taskDeadline how long to wait for a verdict once workers are past its task
 * @param tries how often a task is sent before its input is dead-lettered
 * @param collapse whether duplicates hide behind one of them
 * @param sizes what the topics can carry; its type is internal
 * @param observes whether there is an observations topic to write to
 * @param hasDesk whether there is a desk topic, on which labels and claims pass the inputs
 */
public record Limits(
    int shards,
    int pendingPerPartition,
    Duration maxAge,
    Duration replayHorizon,
    Duration labelHorizon,
    Duration taskDeadline,
    int tries,
    boolean collapse,
    AuditSettings audits,
    RecordSizes sizes,
    boolean observes,
    boolean hasDesk) {
  /** For topics of the usual sizes, among which the desk need not be. */
  public Limits(
      int shards,
      int pendingPerPartition,
      Duration maxAge,
      Duration replayHorizon,
      Duration labelHorizon,
      Duration taskDeadline,
      int tries,
      boolean collapse,
      AuditSettings audits) {
    this(
        shards,
        pendingPerPartition,
        maxAge,
        replayHorizon,
        labelHorizon,
        taskDeadline,
        tries,
        collapse,
        audits,
        RecordSizes.USUAL,
        true,
        false);
  }

  /** With duplicates collapsed and the default audits. */
  public Limits(
      int shards,
      int pendingPerPartition,
      Duration maxAge,
      Duration replayHorizon,
      Duration labelHorizon,
      Duration taskDeadline,
      int tries) {
    this(
        shards,
        pendingPerPartition,
        maxAge,
        replayHorizon,
        labelHorizon,
        taskDeadline,
        tries,
        true,
        AuditSettings.DEFAULTS);
  }
}
