package dev.mutarank.streams.status.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.internal.Alarm;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.internal.DeadLetterHeaders;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Requirements;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.internal.TopicState;
import dev.mutarank.streams.ranker.RankerTopic;
import dev.mutarank.streams.status.internal.Status.Count;
import dev.mutarank.streams.status.internal.Status.DeadLetterCounts;
import dev.mutarank.streams.status.internal.Status.Health;
import dev.mutarank.streams.status.internal.Status.Lag;
import dev.mutarank.streams.status.internal.Status.Problem;
import dev.mutarank.streams.topology.RankingTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Asks Kafka for one deployment's status. It writes nothing, and reads no backlog. */
public final class StatusReader {
  private static final List<Topic> STAGES =
      List.of(
          Topic.INPUTS,
          Topic.LABELS,
          Topic.CLAIMS,
          Topic.GRAPH,
          Topic.EVENTS,
          Topic.TASKS,
          Topic.VERDICTS);

  /** A second's reading each. A label's record holds its input's features. */
  private static final int MOST_PENDING_READ = 200_000;

  private static final int MOST_LABELS_READ = 50_000;
  private static final int MOST_DEAD_LETTERS_READ = 20_000;

  /** Enough to get past the marks that transactions leave at a topic's end. */
  private static final int TAIL = 16;

  private static final Duration LATELY = Duration.ofMinutes(10);

  private final Deployment deployment;
  private final Admin admin;
  private final Peek peek;
  private final long now = System.currentTimeMillis();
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
    List<Lag> lags = lags();
    Map<String, Integer> roles = new LinkedHashMap<>();
    roles.put(Diagnosis.TOPOLOGY, processesIn(deployment.topologyGroup()));
    roles.put(Diagnosis.WORKER, processesIn(deployment.workerGroup()));
    roles.put(Diagnosis.TRAINER, processesIn(deployment.trainerGroup()));
    DeadLetterCounts letters = deadLetters();
    List<Alarm> alarms = Alarm.in(PublishedQuality.windows(peek));
    Diagnosis.ofRoles(roles).forEach(problems::add);
    Diagnosis.ofLag(lags, roles).forEach(problems::add);
    foreignWorker().map(Diagnosis::ofForeignWorker).ifPresent(problems::add);
    alarms.stream().map(Diagnosis::of).forEach(problems::add);
    Diagnosis.ofDeadLetters(letters).forEach(problems::add);
    Optional<String> bundle = bundle();
    Optional<Status.Ranker> ranker = bundle.flatMap(this::ranker);
    return new Status(
        deployment.prefix(),
        roles,
        bundle.orElse(null),
        ranker.orElse(null),
        lags,
        keysIn(Topic.PRIORITY, MOST_PENDING_READ),
        keysIn(Topic.FEEDBACK, MOST_LABELS_READ),
        letters,
        alarms,
        topicWarnings(),
        Health.worst(problems.stream().map(Problem::health)),
        List.copyOf(problems));
  }

  /** Each thread of a topology is a member, named for its process and then its own number. */
  private int processesIn(String group) {
    try {
      return (int)
          deployment.await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
              .flatMap(found -> found.members().stream())
              .map(StatusReader::processOf)
              .distinct()
              .count();
    } catch (KafkaUnavailableException e) {
      if (e.isCausedBy(GroupIdNotFoundException.class)) {
        return 0;
      }
      throw e;
    }
  }

  private static String processOf(MemberDescription member) {
    return member.clientId().contains("-StreamThread-")
        ? member.groupInstanceId().orElse(member.clientId()).replaceFirst("-\\d+(-consumer)?$", "")
        : member.consumerId();
  }

  private List<Lag> lags() {
    try (Backlog backlog = new Backlog(deployment)) {
      return STAGES.stream().map(topic -> lag(topic, backlog.behindAt(topic))).toList();
    }
  }

  /** A partition that has only transactions' marks left to read is not behind. */
  private Lag lag(Topic topic, Map<TopicPartition, Long> behindAt) {
    Map<TopicPartition, Long> waitingSince = new HashMap<>();
    peek.read(
        behindAt,
        record -> {
          waitingSince.put(
              new TopicPartition(record.topic(), record.partition()), record.timestamp());
          return false;
        });
    return new Lag(
        topic.suffix(),
        peek.ends(waitingSince.keySet()).entrySet().stream()
            .mapToLong(end -> end.getValue() - requireNonNull(behindAt.get(end.getKey())))
            .sum(),
        (now - waitingSince.values().stream().filter(time -> time > 0).reduce(now, Math::min))
            / 1000);
  }

  private Count keysIn(Topic compacted, int mostRead) {
    long span = peek.span(compacted);
    if (span > mostRead) {
      return new Count(span, false);
    }
    Set<String> keys = new HashSet<>();
    peek.readLast(
        compacted,
        Long.MAX_VALUE,
        record -> {
          if (record.value() == null) {
            keys.remove(record.key());
          } else {
            keys.add(record.key());
          }
        });
    return new Count(keys.size(), true);
  }

  private DeadLetterCounts deadLetters() {
    Map<TopicPartition, Long> day =
        peek.since(Topic.DEAD_LETTERS, now - Duration.ofDays(1).toMillis());
    Map<TopicPartition, Long> from = new HashMap<>(day);
    peek.ends(day.keySet())
        .forEach((one, end) -> from.merge(one, end - MOST_DEAD_LETTERS_READ, Math::max));
    Map<String, Long> byCause = new TreeMap<>();
    AtomicLong lastHour = new AtomicLong();
    peek.read(
        from,
        record -> {
          byCause.merge(DeadLetterHeaders.of(record.headers()).cause(), 1L, Long::sum);
          lastHour.addAndGet(now - record.timestamp() < Duration.ofHours(1).toMillis() ? 1 : 0);
          return true;
        });
    return new DeadLetterCounts(byCause, lastHour.get(), from.equals(day));
  }

  /**
   * The bundle of the last task, or of a topology that started since. One of the first release
   * leaves no note when it starts, so without either it is the bundle whose ranker came last.
   */
  private Optional<String> bundle() {
    NavigableMap<Long, String> started = new TreeMap<>();
    NavigableMap<Long, String> ranked = new TreeMap<>();
    peek.readLast(
        Topic.RANKERS,
        Long.MAX_VALUE,
        record -> {
          String key = String.valueOf(record.key());
          String bundle = key.substring(0, Math.max(0, key.indexOf('/')));
          if (!bundle.isEmpty()) {
            (key.equals(BundleNotes.taskKey(bundle)) ? started : ranked)
                .put(record.timestamp(), bundle);
          }
        });
    tail(Topic.TASKS, AvroCodec.TASK::decode)
        .forEach((time, task) -> started.put(time, task.getBundle()));
    return Optional.ofNullable((started.isEmpty() ? ranked : started).lastEntry())
        .map(Map.Entry::getValue);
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

  /** What a worker with another bundle said, if that is the last that any worker has said. */
  private Optional<String> foreignWorker() {
    return Optional.ofNullable(tail(Topic.VERDICTS, AvroCodec.VERDICT::decode).lastEntry())
        .filter(last -> now - last.getKey() < LATELY.toMillis())
        .map(last -> last.getValue().getFailure())
        .filter(failure -> failure.getKind() == FailureKind.OTHER_BUNDLE)
        .map(Failure::getDetail);
  }

  /** The last readable records of a topic, by their time. */
  private <T> NavigableMap<Long, T> tail(Topic topic, Function<byte[], T> decode) {
    NavigableMap<Long, T> records = new TreeMap<>();
    peek.readLast(
        topic,
        TAIL,
        record -> {
          try {
            records.put(record.timestamp(), decode.apply(record.value()));
          } catch (BadRecordException e) {
            // The pipeline reports it, and the records before it tell as much.
          }
        });
    return records;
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
