package dev.mutarank.streams.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.streams.kafka.internal.Positions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Tells how far the pipeline's consumer groups have come. */
public final class Backlog implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration REMEMBERED = Duration.ofMinutes(1);

  private final Deployment deployment;
  private final Admin admin;
  private final Map<Topic, List<TopicPartition>> known = new ConcurrentHashMap<>();
  private volatile long knownSince = System.nanoTime();

  public Backlog(Deployment deployment) {
    this.deployment = deployment;
    this.admin = deployment.admin();
  }

  /** Asks the brokers for a topic's partitions, and fails if a topic that must exist does not. */
  static Set<TopicPartition> partitions(Deployment deployment, Topic topic) {
    try (Backlog backlog = new Backlog(deployment)) {
      return Set.copyOf(backlog.partitionsOf(topic));
    }
  }

  /** Whether any instance of the topology is up. */
  public boolean isServed() {
    List<String> group = List.of(deployment.topologyGroup());
    try {
      return deployment.await(admin.describeConsumerGroups(group).all()).values().stream()
          .anyMatch(found -> !found.members().isEmpty());
    } catch (KafkaUnavailableException e) {
      if (e.isCausedBy(GroupIdNotFoundException.class)) {
        return false;
      }
      throw e;
    }
  }

  /** Waits until everything sent so far has passed through the pipeline; false if time ran out. */
  public boolean awaitDrained(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    Passage sent =
        passage(
            List.of(
                Topic.GRAPH,
                Topic.INPUTS,
                Topic.LABELS,
                Topic.CLAIMS,
                Topic.DESK,
                Topic.EVENTS,
                Topic.TASKS,
                Topic.VERDICTS));
    if (!await(sent::isThrough, deadline)) {
      return false;
    }
    long graphEnd =
        offsets(Topic.GRAPH_LOG, OffsetSpec.latest()).values().stream().reduce(0L, Long::sum);
    return graphEnd == 0 || awaitRefreshed(graphEnd, deadline);
  }

  /**
   * Waits until the graph updates sent so far are in the log that workers read; false if time ran
   * out.
   */
  public boolean awaitGraph(Duration patience) throws InterruptedException {
    return await(passage(List.of(Topic.GRAPH))::isThrough, System.nanoTime() + patience.toNanos());
  }

  /**
   * A verdict that an update has overtaken sets its partition back, so the progress is read twice.
   */
  private boolean awaitRefreshed(long graphEnd, long deadline) throws InterruptedException {
    int partitions = partitionsOf(Topic.EVENTS).size();
    Set<String> caughtUp = new HashSet<>();
    try (TopicReader progress = new TopicReader(deployment, Topic.PROGRESS)) {
      BooleanSupplier allSent =
          () -> {
            progress.catchUp(
                (partition, offset) -> {
                  caughtUp.remove(partition);
                  if (offset != null && Long.parseLong(new String(offset, UTF_8)) >= graphEnd) {
                    caughtUp.add(partition);
                  }
                });
            return caughtUp.size() == partitions;
          };
      while (await(allSent, deadline)
          && await(passage(List.of(Topic.TASKS, Topic.VERDICTS))::isThrough, deadline)) {
        if (allSent.getAsBoolean()) {
          return true;
        }
      }
      return false;
    }
  }

  private static boolean await(BooleanSupplier condition, long deadline)
      throws InterruptedException {
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(PAUSE.toMillis());
    }
    return true;
  }

  /** Whether the dead letters hold anything. */
  public boolean hasDeadLetters() {
    return hasDeadLetters(Duration.ofMillis(System.currentTimeMillis()));
  }

  /** Whether a dead letter was written in the last {@code span}. */
  public boolean hasDeadLetters(Duration span) {
    OffsetSpec since = OffsetSpec.forTimestamp(System.currentTimeMillis() - span.toMillis());
    return offsets(Topic.DEAD_LETTERS, since).values().stream().anyMatch(offset -> offset >= 0);
  }

  /** Starts to follow what the first of {@code topics} holds through the others. */
  public Passage passage(List<Topic> topics) {
    return new Passage(topics);
  }

  /** Waits for each topic in turn to be read up to where it ended when its turn came. */
  public final class Passage {
    private final Deque<Topic> topics;
    private @Nullable Map<TopicPartition, Long> ends;

    private Passage(List<Topic> topics) {
      this.topics = new ArrayDeque<>(topics);
    }

    /** Asks the brokers, moves on as far as it can, and says whether the last topic is read. */
    public boolean isThrough() {
      return topics.isEmpty() || isThrough(look(topics));
    }

    /**
     * As above, by a look that has all its topics and was taken since the passage began. The type
     * is internal.
     */
    public boolean isThrough(Positions look) {
      while (!topics.isEmpty()) {
        if (ends == null) {
          ends = look.endsOf(topics.element());
        }
        if (look.unread(ends) > 0) {
          return false;
        }
        topics.remove();
        ends = null;
      }
      return true;
    }
  }

  /** How many offsets of a topic its group has yet to commit. */
  public long lag(Topic topic) {
    return look(List.of(topic)).lag(topic);
  }

  /**
   * Asks about all the topics at once. The ends come last, so they hold all that came of what was
   * read. The type is internal.
   */
  public Positions look(Collection<Topic> topics) {
    List<TopicPartition> all =
        topics.stream().flatMap(topic -> partitionsOf(topic).stream()).toList();
    Map<TopicPartition, Long> read = committed(topics);
    Map<TopicPartition, Long> ends = offsets(all, OffsetSpec.latest());
    if (new Positions(deployment, read, ends).unread(ends) > 0) {
      offsets(all, OffsetSpec.earliest())
          .forEach((partition, first) -> read.merge(partition, first, Math::max));
    }
    return new Positions(deployment, read, ends);
  }

  private Map<TopicPartition, Long> committed(Collection<Topic> topics) {
    Map<String, ListConsumerGroupOffsetsSpec> groups = new HashMap<>();
    for (Topic topic : topics) {
      groups.put(
          topic == Topic.TASKS ? deployment.workerGroup() : deployment.topologyGroup(),
          new ListConsumerGroupOffsetsSpec());
    }
    Map<TopicPartition, Long> read = new HashMap<>();
    for (Map<TopicPartition, OffsetAndMetadata> group :
        deployment.await(admin.listConsumerGroupOffsets(groups).all()).values()) {
      group.forEach(
          (partition, committed) ->
              read.put(partition, committed == null ? 0 : committed.offset()));
    }
    return read;
  }

  /** Each partition's first offset, or its end including open transactions. */
  private Map<TopicPartition, Long> offsets(Topic topic, OffsetSpec which) {
    return offsets(partitionsOf(topic), which);
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    partitions.forEach(partition -> asked.put(partition, which));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    deployment
        .await(admin.listOffsets(asked).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  /** A topic may come or gain partitions, so they are remembered only for a while. */
  private List<TopicPartition> partitionsOf(Topic topic) {
    if (System.nanoTime() - knownSince > REMEMBERED.toNanos()) {
      known.clear();
      knownSince = System.nanoTime();
    }
    return known.computeIfAbsent(topic, this::describe);
  }

  private List<TopicPartition> describe(Topic topic) {
    String name = deployment.topic(topic);
    try {
      return deployment.await(admin.describeTopics(List.of(name)).allTopicNames()).values().stream()
          .flatMap(found -> found.partitions().stream())
          .map(one -> new TopicPartition(name, one.partition()))
          .toList();
    } catch (KafkaUnavailableException e) {
      if (topic.mayBeAbsent() && e.isCausedBy(UnknownTopicOrPartitionException.class)) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
