package dev.mutarank.app.internal.serve;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.QueueSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that shape the queue and its audits. */
final class QueueOptions {
  @Option(
      names = "--partitions",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description =
          "For new topics; the most processes that can share a role. Default: 4, or with every role one for each core of the model's share, from 1 to 4.")
  private @Nullable Integer partitions;

  @Option(
      names = "--shards",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "Split each input's mutants into this many tasks. Default: ${DEFAULT-VALUE}.")
  private int shards = QueueSettings.DEFAULTS.shards();

  @Option(
      names = "--max-pending",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description =
          "Past this many, the lowest scores leave the queue. Default: 1000000, or for each of several models what its share of the heap holds.")
  private @Nullable Integer maxPending;

  @Option(
      names = "--max-age",
      paramLabel = "TIME",
      description = "Inputs leave the queue after this long. Default: 30d.")
  private Duration maxAge = QueueSettings.DEFAULTS.maxAge();

  @Option(
      names = "--replay-horizon",
      paramLabel = "TIME",
      description =
          "How long an expired or dead input is remembered, so that a replay does not revive it. Default: 30d.")
  private Duration replayHorizon = QueueSettings.DEFAULTS.replayHorizon();

  @Option(
      names = "--label-horizon",
      paramLabel = "TIME",
      description =
          "How long after an input arrives its label can still teach the ranker. Default: 45d.")
  private Duration labelHorizon = QueueSettings.DEFAULTS.labelHorizon();

  @Option(names = "--no-collapse", description = "Queue every duplicate, not one for all of them.")
  private boolean uncollapsed;

  @Option(
      names = "--audit-share",
      paramLabel = "SHARE",
      converter = Choices.Share.class,
      description =
          "Random audit items per label, to measure accuracy; 0 draws none. Default: ${DEFAULT-VALUE}.")
  private double auditShare = AuditSettings.DEFAULTS.share();

  @Option(
      names = "--label-share",
      paramLabel = "SHARE",
      converter = Choices.Share.class,
      description =
          "The share of inputs that you will label; it sizes the audits until labels come. Default: ${DEFAULT-VALUE}.")
  private double labelShare = AuditSettings.DEFAULTS.assumedLabelShare();

  @Option(
      names = "--quality-window",
      paramLabel = "TIME",
      description = "The span of one accuracy and drift report. Default: 1d.")
  private Duration window = AuditSettings.DEFAULTS.window();

  QueueSettings settings(ModelOptions.Shared shared) {
    if (window.isZero()) {
      throw new BadInputException("--quality-window is 0; use 1s or more");
    }
    return new QueueSettings(
        partitions == null ? shared.defaultPartitions() : partitions,
        shards,
        maxPending == null ? shared.defaultPending() : maxPending,
        maxAge,
        replayHorizon,
        labelHorizon,
        !uncollapsed,
        new AuditSettings(auditShare, labelShare, window));
  }

  boolean namesMaxPending() {
    return maxPending != null;
  }

  void warnIfIgnored(int actualPartitions, Progress progress) {
    if (partitions != null && partitions != actualPartitions) {
      progress.warn(
          "--partitions %d is ignored, since the topics exist with %d. Their number cannot change without losing state; use a new --prefix"
              .formatted(partitions, actualPartitions));
    }
  }
}
