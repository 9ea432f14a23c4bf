package dev.mutarank.streams.kafka;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/** The topics of a deployment, with their retention. */
public enum Topic {
  INPUTS(kept(Duration.ofDays(7))),
  LABELS(kept(Duration.ofDays(7))),
  /** The current label of every input. Labels cost money, so none ages out. */
  FEEDBACK(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)),
  CLAIMS(kept(Duration.ofDays(1))),
  GRANTS(kept(Duration.ofDays(1))),
  /** Admitted inputs, labels and claims, partitioned by input id. */
  EVENTS(kept(Duration.ofDays(7))),
  TASKS(kept(Duration.ofDays(1))),
  VERDICTS(kept(Duration.ofDays(1))),
  FEATURES(kept(Duration.ofDays(1))),
  RANKERS(
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
          String.valueOf(Deployment.LARGEST_MESSAGE))),
  /** Short segments let compaction keep the topic close to the queue's size. */
  PRIORITY(
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.SEGMENT_MS_CONFIG,
          String.valueOf(Duration.ofMinutes(10).toMillis()))),
  DEAD_LETTERS(
      Map.of(
          TopicConfig.RETENTION_MS_CONFIG, String.valueOf(Duration.ofDays(30).toMillis()),
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(Deployment.LARGEST_MESSAGE)));

  @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
  private final Map<String, String> settings;

  Topic(Map<String, String> settings) {
    this.settings = settings;
  }

  /** The topic's name after the deployment's prefix. */
  public String suffix() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Map<String, String> settings() {
    return settings;
  }

  /** Whether it is keyed by input id and must have as many partitions as the others that are. */
  boolean isPartitionedById() {
    return this == EVENTS || this == VERDICTS;
  }

  private static Map<String, String> kept(Duration retention) {
    return Map.of(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()));
  }
}
