package dev.mutarank.streams.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Requirements;
import dev.mutarank.streams.kafka.Topic;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What a deployment's topics are really like.
 *
 * @param partitions how many the inputs are spread over
 * @param warnings about settings under which a promise does not hold
 * @param replicationWarning if a broker's death could lose records
 * @param observes whether it has the observations topic
 * @param hasDesk whether it has the desk topic
 */
public record TopicState(
    int partitions,
    RecordSizes sizes,
    List<String> warnings,
    Optional<String> replicationWarning,
    boolean observes,
    boolean hasDesk) {
  public static final int SAFE_REPLICAS = 3;
  public static final int SAFE_IN_SYNC = 2;

  private static final int MOST_NAMED = 3;

  private record Found(Requirements.Wanted wanted, Config config, int replicas) {
    String setting(String name, String absent) {
      return Optional.ofNullable(config.get(name)).map(ConfigEntry::value).orElse(absent);
    }

    long number(String name, long absent) {
      return Long.parseLong(setting(name, String.valueOf(absent)));
    }

    int largestMessage() {
      return (int) number(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, RecordSizes.USUAL_MESSAGE);
    }

    boolean has(String policy) {
      return setting(TopicConfig.CLEANUP_POLICY_CONFIG, wantedPolicy()).contains(policy);
    }

    String wantedPolicy() {
      return wanted
          .settings()
          .getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
    }

    boolean expiresWhatMustStay() {
      return wantedPolicy().equals(TopicConfig.CLEANUP_POLICY_COMPACT)
          && has(TopicConfig.CLEANUP_POLICY_DELETE)
          && Math.max(
                  number(TopicConfig.RETENTION_MS_CONFIG, -1),
                  number(TopicConfig.RETENTION_BYTES_CONFIG, -1))
              >= 0;
    }

    boolean expiresEarly() {
      long kept = number(TopicConfig.RETENTION_MS_CONFIG, -1);
      return wantedPolicy().contains(",")
          && has(TopicConfig.CLEANUP_POLICY_DELETE)
          && kept >= 0
          && kept
              < Long.parseLong(
                  wanted.settings().getOrDefault(TopicConfig.RETENTION_MS_CONFIG, "0"));
    }

    boolean compactsALog() {
      return wantedPolicy().equals(TopicConfig.CLEANUP_POLICY_DELETE)
          && has(TopicConfig.CLEANUP_POLICY_COMPACT);
    }

    boolean compactsWhenItLikes() {
      return has(TopicConfig.CLEANUP_POLICY_COMPACT)
          && number(TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, Long.MAX_VALUE) == Long.MAX_VALUE;
    }

    boolean mayLoseWithABroker() {
      return replicas < SAFE_REPLICAS
          || number(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, SAFE_IN_SYNC) < SAFE_IN_SYNC;
    }
  }

  /**
   * Asks the brokers about the topics, and the changelogs of the {@code stores}, of which only the
   * observations and the desk may be absent.
   */
  public static TopicState of(Deployment deployment, int partitions, List<String> stores) {
    String observations = deployment.topic(Topic.OBSERVATIONS);
    String desk = deployment.topic(Topic.DESK);
    Set<String> absent = absent(deployment, Set.of(observations, desk));
    boolean observes = !absent.contains(observations);
    boolean hasDesk = !absent.contains(desk);
    List<Found> all;
    try {
      all =
          describe(
              deployment,
              new Requirements(deployment, partitions)
                  .topics(stores).stream()
                      .filter(topic -> !absent.contains(topic.name()))
                      .toList());
    } catch (KafkaUnavailableException e) {
      RecordSizes cautious =
          RecordSizes.within(RecordSizes.USUAL_MESSAGE, RecordSizes.USUAL_MESSAGE);
      return new TopicState(
          partitions,
          cautious,
          List.of("the topics' settings are not checked: " + e.getMessage()),
          Optional.empty(),
          observes,
          hasDesk);
    }
    String deadLetters = deployment.topic(Topic.DEAD_LETTERS);
    RecordSizes sizes =
        RecordSizes.within(
            all.stream().mapToInt(Found::largestMessage).min().orElseThrow(),
            all.stream()
                .filter(topic -> topic.wanted().name().equals(deadLetters))
                .mapToInt(Found::largestMessage)
                .sum());
    return new TopicState(
        partitions,
        sizes,
        Stream.of(
                Optional.of(
                        "there are no live slices or comparisons, and only audits count for accuracy, until "
                            + observations
                            + " exists; create it as 'topics --print' does, and restart")
                    .filter(any -> !observes),
                Optional.of(
                        "labels and claims wait behind inputs until "
                            + desk
                            + " exists; stop every topology and api process, create it as 'topics --print' does, and start them")
                    .filter(any -> !hasDesk),
                warning(
                    all,
                    Found::expiresWhatMustStay,
                    "labels or state will be lost as records expire from %s; set cleanup.policy=compact there"),
                warning(
                    all,
                    Found::expiresEarly,
                    "accuracy and duplicates will be wrong, since records expire too early from %s; set retention.ms as 'topics --print' does"),
                warning(
                    all,
                    Found::compactsALog,
                    "records may be lost or refused, since compaction is on for %s; set cleanup.policy=delete there"),
                warning(
                    all,
                    topic -> topic.largestMessage() < RecordSizes.USUAL_MESSAGE,
                    "inputs over "
                        + sizes.input()
                        + " bytes become dead letters; raise max.message.bytes to 1048588 for %s"),
                warning(
                    all,
                    Found::compactsWhenItLikes,
                    "erased records may stay on the brokers' disks with no time limit, since max.compaction.lag.ms is not set for %s"))
            .flatMap(Optional::stream)
            .toList(),
        warning(
            all,
            Found::mayLoseWithABroker,
            "a broker's failure can lose inputs and labels; give %s a replication factor of 3 and min.insync.replicas=2"),
        observes,
        hasDesk);
  }

  private static Set<String> absent(Deployment deployment, Set<String> topics) {
    try (Admin admin = deployment.admin()) {
      Set<String> absent = new HashSet<>(topics);
      absent.removeAll(deployment.await(admin.listTopics().names()));
      return absent;
    }
  }

  private static List<Found> describe(Deployment deployment, List<Requirements.Wanted> wanted) {
    Function<Requirements.Wanted, ConfigResource> resource =
        topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    try (Admin admin = deployment.admin()) {
      Map<ConfigResource, Config> configs =
          deployment.await(admin.describeConfigs(wanted.stream().map(resource).toList()).all());
      Map<String, TopicDescription> described =
          deployment.await(
              admin
                  .describeTopics(wanted.stream().map(Requirements.Wanted::name).toList())
                  .allTopicNames());
      return wanted.stream()
          .map(
              topic ->
                  new Found(
                      topic,
                      requireNonNull(configs.get(resource.apply(topic))),
                      requireNonNull(described.get(topic.name()))
                          .partitions()
                          .get(0)
                          .replicas()
                          .size()))
          .toList();
    }
  }

  private static Optional<String> warning(List<Found> all, Predicate<Found> isWrong, String text) {
    List<String> names = all.stream().filter(isWrong).map(topic -> topic.wanted().name()).toList();
    String named =
        String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
            + (names.size() > MOST_NAMED
                ? " and " + (names.size() - MOST_NAMED) + " more topics"
                : "");
    return Optional.of(text.replace("%s", named)).filter(any -> !names.isEmpty());
  }
}
