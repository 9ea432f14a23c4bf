package dev.mutarank.streams.kafka;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.TopicConfig;

/** What a deployment needs of a cluster whose topics and rights someone else manages. */
public record Requirements(Deployment deployment, int partitions) {
  /** A topic as it should be created. */
  public record Wanted(String name, int partitions, SortedMap<String, String> settings) {}

  /** A right on every resource of a type whose name starts with the prefix. */
  public record Right(String resource, String prefix, List<String> operations) {}

  /** The pipeline's own topics, then the changelogs of its state stores. */
  public List<Wanted> topics(List<String> stores) {
    SortedMap<String, String> changelog = new TreeMap<>(Retention.BOUNDS);
    changelog.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    List<Wanted> wanted = new ArrayList<>();
    for (Topic topic : Topic.values()) {
      int count = topic.isSingle() || topic.isLight() ? 1 : partitions;
      wanted.add(new Wanted(deployment.topic(topic), count, new TreeMap<>(topic.settings())));
    }
    for (String store : stores) {
      wanted.add(new Wanted(deployment.changelog(store), partitions, changelog));
    }
    return List.copyOf(wanted);
  }

  public List<Right> rights() {
    String prefix = deployment.prefix() + ".";
    return List.of(
        new Right("topic", prefix, List.of("Read", "Write", "Describe", "DescribeConfigs")),
        new Right("group", prefix, List.of("Read", "Describe")),
        new Right("transactional-id", deployment.topologyGroup(), List.of("Write", "Describe")));
  }

  /**
   * Checks the topics and creates none. Returns how many partitions the inputs are spread over.
   *
   * @throws KafkaUnavailableException if one is missing, or has a number of partitions that would
   *     lose data
   */
  public static int check(Deployment deployment, List<String> stores) {
    try (Admin admin = deployment.admin()) {
      Set<String> existing = deployment.await(admin.listTopics().names());
      List<String> names =
          new Requirements(deployment, 1)
              .topics(stores).stream()
                  .map(Wanted::name)
                  .filter(name -> existing.contains(name) || !isOptional(deployment, name))
                  .toList();
      List<String> missing = names.stream().filter(name -> !existing.contains(name)).toList();
      if (!missing.isEmpty()) {
        throw new KafkaUnavailableException(
            "%d topics are missing or hidden from this user, such as %s; 'mutarank topics --print' lists what to create"
                .formatted(missing.size(), missing.get(0)));
      }
      Map<String, TopicDescription> found =
          deployment.await(admin.describeTopics(names).allTopicNames());
      ToIntFunction<String> count = name -> requireNonNull(found.get(name)).partitions().size();
      int partitions = count.applyAsInt(deployment.topic(Topic.EVENTS));
      for (Wanted topic : new Requirements(deployment, partitions).topics(stores)) {
        if (found.containsKey(topic.name())
            && !fits(deployment, topic, count.applyAsInt(topic.name()), partitions)) {
          throw new KafkaUnavailableException(
              "%s has %d partitions and needs %d; create it again"
                  .formatted(topic.name(), count.applyAsInt(topic.name()), topic.partitions()));
        }
      }
      return partitions;
    }
  }

  /** Earlier releases spread the light topics too, and tasks may be spread over more workers. */
  static boolean fits(Deployment deployment, Wanted topic, int count, int partitions) {
    boolean light =
        Arrays.stream(Topic.values())
            .filter(Topic::isLight)
            .map(deployment::topic)
            .anyMatch(topic.name()::equals);
    return count == topic.partitions()
        || (light && count <= partitions)
        || topic.name().equals(deployment.topic(Topic.TASKS));
  }

  /**
   * Whether a pipeline runs without the topic, as one must whose topics were made for an earlier
   * release.
   */
  static boolean isOptional(Deployment deployment, String topic) {
    return topic.equals(deployment.topic(Topic.OBSERVATIONS))
        || topic.equals(deployment.topic(Topic.DESK));
  }
}
