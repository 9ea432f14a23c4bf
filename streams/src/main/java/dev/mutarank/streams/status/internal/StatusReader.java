package dev.mutarank.streams.status.internal;

import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.internal.Alarm;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Requirements;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.internal.TopicState;
import dev.mutarank.streams.ranker.RankerTopic;
import dev.mutarank.streams.status.internal.Status.DeadLetterCounts;
import dev.mutarank.streams.status.internal.Status.Health;
import dev.mutarank.streams.status.internal.Status.Lag;
import dev.mutarank.streams.status.internal.Status.Problem;
import dev.mutarank.streams.topology.RankingTopology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;

/** Asks Kafka for one deployment's status. It writes nothing, and reads no backlog. */
public final class StatusReader {
  private final Deployment deployment;
  private final Admin admin;
  private final Peek peek;
  private final List<Problem> problems = new ArrayList<>();

  private StatusReader(Deployment deployment, Admin admin, Peek peek) {
    this.deployment = deployment;
    this.admin = admin;
    this.peek = peek;
  }

  /** The prefixes of the deployments that this user can see on the cluster, in order. */
  public static List<String> prefixes(Deployment any) {
    String ending = "." + Topic.VERDICTS.suffix();
    try (Admin admin = any.admin()) {
      Set<String> topics = any.await(admin.listTopics().names());
      return topics.stream()
          .filter(name -> name.endsWith(ending))
          .map(name -> name.substring(0, name.length() - ending.length()))
          .filter(
              prefix ->
                  Stream.of(Topic.INPUTS, Topic.EVENTS, Topic.RANKERS)
                      .allMatch(topic -> topics.contains(prefix + "." + topic.suffix())))
          .sorted()
          .toList();
    }
  }

  public static Status read(Deployment deployment) {
    try (Admin admin = deployment.admin();
        Peek peek = new Peek(deployment)) {
      return new StatusReader(deployment, admin, peek).read();
    } catch (KafkaException e) {
      throw deployment.explain(e);
    }
  }

  private Status read() {
    long now = System.currentTimeMillis();
    Counts counts = new Counts(peek, now);
    BundlesInUse bundles = new BundlesInUse(peek, now);
    List<Lag> lags = new Lags(peek, now).of(deployment);
    Map<String, Integer> roles = new Processes(deployment, admin).byRole();
    DeadLetterCounts letters = counts.deadLetters();
    List<Alarm> alarms = Alarm.in(PublishedQuality.windows(peek));
    Diagnosis.ofRoles(roles).forEach(problems::add);
    Diagnosis.ofLag(lags, roles).forEach(problems::add);
    bundles.foreignWorker().map(Diagnosis::ofForeignWorker).ifPresent(problems::add);
    alarms.stream().map(Diagnosis::of).forEach(problems::add);
    Diagnosis.ofDeadLetters(letters).forEach(problems::add);
    Optional<String> bundle = bundles.served();
    Optional<Status.Ranker> ranker = bundle.flatMap(this::ranker);
    return new Status(
        deployment.prefix(),
        roles,
        bundle.orElse(null),
        ranker.orElse(null),
        lags,
        counts.pending(),
        counts.labels(),
        letters,
        alarms,
        topicWarnings(),
        Health.worst(problems.stream().map(Problem::health)),
        List.copyOf(problems));
  }

  private Optional<Status.Ranker> ranker(String bundle) {
    try (RankerTopic rankers = new RankerTopic(deployment, bundle)) {
      RankerPointer pointer = rankers.pointer();
      RankerRecord active = rankers.versions().get(pointer.getVersion());
      if (active == null && pointer.getVersion() > 0) {
        problems.add(Diagnosis.ofDamagedRanker(pointer.getVersion()));
      }
      return Optional.ofNullable(active)
          .map(
              one -> new Status.Ranker(pointer.getVersion(), one.getMethod(), pointer.getPinned()));
    }
  }

  private List<String> topicWarnings() {
    List<String> stores = RankingTopology.stores();
    try {
      TopicState topics = TopicState.of(deployment, Requirements.check(deployment, stores), stores);
      return Stream.concat(topics.warnings().stream(), topics.replicationWarning().stream())
          .toList();
    } catch (KafkaUnavailableException e) {
      return List.of(String.valueOf(e.getMessage()));
    }
  }
}
