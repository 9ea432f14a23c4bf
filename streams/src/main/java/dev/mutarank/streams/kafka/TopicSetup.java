package dev.mutarank.streams.kafka;

import static java.util.Objects.requireNonNull;

import dev.mutarank.streams.kafka.internal.TopicPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates a deployment's topics. */
public final class TopicSetup {
  /** Kafka Streams gives its changelogs the user's settings that start so. */
  private static final String FOR_CHANGELOGS = "topic.";

  /** A broker that is given many topics at once makes their files one by one. */
  private static final Duration UNTIL_KNOWN = Duration.ofMinutes(2);

  private TopicSetup() {}

  /**
   * Creates the topics that are missing, and returns how many partitions the inputs are spread
   * over.
   */
  public static int ensure(Deployment deployment, int partitions) {
    return ensure(deployment, partitions, List.of());
  }

  /**
   * As above, with the changelogs of the {@code stores}. Settings that the cluster refuses are left
   * out.
   */
  public static int ensure(Deployment deployment, int partitions, List<String> stores) {
    try (Admin admin = deployment.admin()) {
      Set<String> existing = deployment.await(admin.listTopics().names());
      int count = existingPartitions(deployment, admin, existing).orElse(partitions);
      List<Requirements.Wanted> missing =
          new Requirements(deployment, count)
              .topics(stores).stream().filter(topic -> !existing.contains(topic.name())).toList();
      if (!missing.isEmpty()) {
        try {
          create(deployment, admin, missing);
          awaitKnown(deployment, admin, missing.stream().map(Requirements.Wanted::name).toList());
        } catch (KafkaUnavailableException e) {
          if (!e.isCausedBy(AuthorizationException.class)
              || !missing.stream()
                  .allMatch(topic -> Requirements.isOptional(deployment, topic.name()))) {
            throw e;
          }
        }
      }
      return count;
    }
  }

  private static Optional<Integer> existingPartitions(
      Deployment deployment, Admin admin, Set<String> existing) {
    List<String> byId =
        Arrays.stream(Topic.values())
            .filter(Topic::isPartitionedById)
            .map(deployment::topic)
            .filter(existing::contains)
            .toList();
    Set<Integer> counts =
        deployment.await(admin.describeTopics(byId).allTopicNames()).values().stream()
            .map(topic -> topic.partitions().size())
            .collect(Collectors.toSet());
    if (counts.size() > 1) {
      throw new KafkaUnavailableException(
          "topics %s must have equally many partitions, but have %s; use a new --prefix"
              .formatted(byId, counts));
    }
    return counts.stream().findAny();
  }

  private static void create(
      Deployment deployment, Admin admin, List<Requirements.Wanted> missing) {
    Replication replication = Replication.of(deployment, admin, missing.get(0).name());
    List<Requirements.Wanted> left = new ArrayList<>(missing);
    for (TopicPolicy policy : TopicPolicy.values()) {
      Map<String, KafkaFuture<Void>> answers =
          admin
              .createTopics(
                  left.stream()
                      .map(
                          topic ->
                              new NewTopic(
                                      topic.name(),
                                      Optional.of(topic.partitions()),
                                      replication.factor())
                                  .configs(
                                      policy.allowed(settings(deployment, topic, replication))))
                      .toList())
              .values();
      left.removeIf(topic -> exists(deployment, requireNonNull(answers.get(topic.name())), policy));
    }
  }

  private static Map<String, String> settings(
      Deployment deployment, Requirements.Wanted topic, Replication replication) {
    Map<String, String> settings = new HashMap<>(topic.settings());
    settings.putAll(replication.settings());
    deployment
        .settings()
        .forEach(
            (name, value) -> {
              if (name.startsWith(FOR_CHANGELOGS)
                  && topic.name().startsWith(deployment.topologyGroup())) {
                settings.put(name.substring(FOR_CHANGELOGS.length()), value);
              }
            });
    return settings;
  }

  /** False if fewer settings may help. Another instance may be creating the same topics. */
  private static boolean exists(
      Deployment deployment, KafkaFuture<Void> created, TopicPolicy policy) {
    try {
      deployment.await(created);
    } catch (KafkaUnavailableException e) {
      if (policy != TopicPolicy.NO_SEGMENTS && TopicPolicy.refused(e)) {
        return false;
      }
      if (!e.isCausedBy(TopicExistsException.class)) {
        throw e;
      }
    }
    return true;
  }

  /** A broker may learn of a new topic a moment later, and a reader would take it for absent. */
  private static void awaitKnown(Deployment deployment, Admin admin, List<String> names) {
    long deadline = System.nanoTime() + UNTIL_KNOWN.toNanos();
    while (!deployment.await(admin.listTopics().names()).containsAll(names)
        && System.nanoTime() < deadline) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }
}
