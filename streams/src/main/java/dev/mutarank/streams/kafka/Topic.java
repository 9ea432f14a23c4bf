package dev.mutarank.streams.kafka;

import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/** The topics of a deployment, with their retention. */
public enum Topic {
  INPUTS(kept(Duration.ofDays(7))),
  LABELS(kept(Duration.ofDays(7))),
  /** The current label of every input. Labels cost money, so none ages out. */
  FEEDBACK(compacted()),
  CLAIMS(kept(Duration.ofDays(1))),
  GRANTS(kept(Duration.ofDays(1))),
  /**
   * Admitted inputs and erasures, partitioned by input id, and all that {@link #DESK} holds where
   * that is absent.
   */
  EVENTS(kept(Duration.ofDays(7))),
  TASKS(kept(Duration.ofDays(1))),
  VERDICTS(kept(Duration.ofDays(1))),
  FEATURES(kept(Duration.ofDays(1))),
  RANKERS(large(compacted())),
  /** Short segments let compaction keep the topic close to the queue's size. */
  PRIORITY(with(compacted(), TopicConfig.SEGMENT_MS_CONFIG, Duration.ofMinutes(10).toMillis())),
  DEAD_LETTERS(large(kept(Duration.ofDays(30)))),
  /** Users' graph updates. */
  GRAPH(kept(Duration.ofDays(7))),
  /** The checked updates, of which the latest per node and edge stays. */
  GRAPH_LOG(compacted()),
  /** Per partition, the offset of the graph log that its queue has caught up with. */
  PROGRESS(compacted()),
  /** The signature of each labeled input, behind which its duplicates stay collapsed. */
  SETTLED(compacted(Retention.SETTLED)),
  /** The content of each labeled input. */
  EXAMPLES(compacted()),
  AUDITS(compacted(Duration.ofDays(100))),
  TALLIES(compacted(Duration.ofDays(100))),
  QUALITY(compacted(Duration.ofDays(100))),
  /** Confirms erasures. */
  RECEIPTS(kept(Duration.ofDays(1))),
  /** The requests and responses of KServe's logger, until they are joined. */
  KSERVE(kept(Duration.ofDays(1))),
  /** The inputs that are drawn, sampled or labeled, as they were counted. */
  OBSERVATIONS(compacted(Duration.ofDays(100))),
  /** Admitted labels and claims, and the console's requests, which pass the inputs on events. */
  DESK(kept(Duration.ofDays(7)));

  @SuppressWarnings("ImmutableEnumChecker") // The maps are unmodifiable.
  private final Map<String, String> settings;

  Topic(Map<String, String> settings) {
    this.settings = settings;
  }

  /** The topic's name after the deployment's prefix. */
  public String suffix() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Map<String, String> settings() {
    Map<String, String> all = new HashMap<>(Retention.BOUNDS);
    all.putAll(settings);
    return all;
  }

  /** Whether a pipeline of the first release lacks it; a client then takes it as empty. */
  boolean mayBeAbsent() {
    return compareTo(DEAD_LETTERS) > 0;
  }

  /** Whether it has one partition, for the sake of order or because it is small. */
  boolean isSingle() {
    return EnumSet.of(
            RANKERS,
            GRAPH,
            GRAPH_LOG,
            PROGRESS,
            SETTLED,
            AUDITS,
            TALLIES,
            QUALITY,
            RECEIPTS,
            OBSERVATIONS)
        .contains(this);
  }

  /** Whether it carries only what people do, or what fails, for which one partition is enough. */
  boolean isLight() {
    return EnumSet.of(LABELS, FEEDBACK, CLAIMS, GRANTS, DEAD_LETTERS, EXAMPLES).contains(this);
  }

  /** Whether it is keyed by input id and must have as many partitions as the others that are. */
  boolean isPartitionedById() {
    return this == EVENTS || this == VERDICTS || this == DESK;
  }

  private static Map<String, String> compacted() {
    return Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
  }

  private static Map<String, String> compacted(Duration retention) {
    return with(kept(retention), TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete");
  }

  private static Map<String, String> large(Map<String, String> settings) {
    return with(settings, TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Deployment.LARGEST_MESSAGE);
  }

  private static Map<String, String> with(Map<String, String> settings, String name, Object value) {
    Map<String, String> all = new HashMap<>(settings);
    all.put(name, value.toString());
    return Map.copyOf(all);
  }

  private static Map<String, String> kept(Duration retention) {
    return Map.of(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()));
  }
}
