package dev.mutarank.streams.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates a deployment's topics. */
public final class TopicSetup {
  private TopicSetup() {}

  /**
   * Creates the topics that are missing, and returns how many partitions the inputs are spread
   * over.
   */
  public static int ensure(Deployment deployment, int partitions) {
    try (Admin admin = deployment.admin()) {
      Set<String> existing = deployment.await(admin.listTopics().names());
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
      int count = counts.stream().findAny().orElse(partitions);
      List<NewTopic> missing = new ArrayList<>();
      for (Topic topic : Topic.values()) {
        String name = deployment.topic(topic);
        if (!existing.contains(name)) {
          Optional<Integer> wanted = Optional.of(topic.isSingle() ? 1 : count);
          missing.add(new NewTopic(name, wanted, Optional.empty()).configs(topic.settings()));
        }
      }
      admin.createTopics(missing).values().forEach((name, done) -> awaitCreated(deployment, done));
      awaitKnown(deployment, admin);
      return count;
    }
  }

  /** A broker may learn of a new topic a moment later, and a reader would take it for absent. */
  private static void awaitKnown(Deployment deployment, Admin admin) {
    List<String> all = Arrays.stream(Topic.values()).map(deployment::topic).toList();
    long deadline = System.nanoTime() + Deployment.PATIENCE.toNanos();
    while (!deployment.await(admin.listTopics().names()).containsAll(all)
        && System.nanoTime() < deadline) {
      java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  /** Another instance may be creating the same topics. */
  private static void awaitCreated(Deployment deployment, KafkaFuture<Void> created) {
    try {
      deployment.await(created);
    } catch (KafkaUnavailableException e) {
      if (!e.isCausedBy(TopicExistsException.class)) {
        throw e;
      }
    }
  }
}
