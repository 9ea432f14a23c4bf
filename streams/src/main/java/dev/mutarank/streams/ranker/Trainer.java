package dev.mutarank.streams.ranker;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.internal.Contest;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.rank.internal.LiveRanker;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Learns from labels: holds a {@link Contest} whenever enough new ones have come or an operator
 * asks, and promotes the winner. Every trainer follows the labels, but only the one that its group
 * gives the rankers topic's single partition acts. Not thread-safe.
 */
public final class Trainer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Trainer.class);
  private static final int FEWEST_NEW_LABELS = 5;
  private static final int HEARTBEAT_MS = 5_000;
  private static final long SHORTEST_REST_MS = 500;

  /** Leaves most of a core to the other roles. */
  private static final int REST_PER_WORK = 2;

  private final Learner learner;
  private final Bundle bundle;
  private final Duration promoteEvery;
  private final Progress progress;
  private final LessonView lessons;
  private final TopicReader feedback;
  private final RankerTopic rankers;
  private final Consumer<String, byte[]> election;
  private long changesAtLastContest;
  private long restUntil;
  private volatile boolean elected;

  /** The trainer's connections. It is elected while the election consumer has a partition. */
  record Clients(TopicReader feedback, RankerTopic rankers, Consumer<String, byte[]> election) {}

  public Trainer(Deployment deployment, Bundle bundle, Duration promoteEvery, Progress progress) {
    this(
        bundle.learner(),
        new Clients(
            TopicReader.following(deployment, Topic.FEEDBACK),
            new RankerTopic(deployment, bundle.id()),
            deployment.consumer(
                Map.of(
                    ConsumerConfig.GROUP_ID_CONFIG,
                    deployment.trainerGroup(),
                    ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                    HEARTBEAT_MS))),
        bundle,
        promoteEvery,
        progress);
    election.subscribe(List.of(deployment.topic(Topic.RANKERS)));
  }

  Trainer(
      Learner learner, Clients clients, Bundle bundle, Duration promoteEvery, Progress progress) {
    this.learner = learner;
    this.bundle = bundle;
    this.promoteEvery = promoteEvery;
    this.progress = progress;
    feedback = clients.feedback();
    rankers = clients.rankers();
    election = clients.election();
    lessons = new LessonView(bundle);
  }

  /** Reads new labels, and holds a contest if one is due or asked for. */
  public void step() {
    feedback.pollRecords(lessons::read);
    election.poll(Duration.ZERO);
    // It is there to be given the partition, and not to read it.
    election.pause(election.assignment());
    elected = !election.assignment().isEmpty();
    Optional<String> request = rankers.openRequest();
    long now = System.currentTimeMillis();
    boolean mayBeDue =
        lessons.changes() - changesAtLastContest >= FEWEST_NEW_LABELS && now >= restUntil;
    if (!elected || (request.isEmpty() && !mayBeDue)) {
      return;
    }
    try {
      if (request.isPresent() || rankers.isReplaceable(now - promoteEvery.toMillis())) {
        String verdict = learn();
        rankers.report(request, verdict);
        progress.note("Ranker contest: " + verdict);
      }
    } catch (KafkaUnavailableException e) {
      LOG.warn("Training is on hold: {}", e.getMessage());
    }
    restUntil =
        System.currentTimeMillis()
            + Math.max(SHORTEST_REST_MS, REST_PER_WORK * (System.currentTimeMillis() - now));
  }

  /** Whether it is the trainer that acts. Any thread may ask. */
  public boolean isElected() {
    return elected;
  }

  /** Holds a contest and acts on it. Returns what happened and why. */
  private String learn() {
    RankerPointer before = rankers.pointer();
    if (before.getPinned()) {
      return "none was held, since version "
          + before.getVersion()
          + " is pinned; 'ranker unpin' lets the trainer go on";
    }
    feedback.catchUpBy(() -> feedback.pollRecords(lessons::read) > 0);
    changesAtLastContest = lessons.changes();
    List<LessonView.Received> labels = lessons.latest();
    Contest contest = learner.hold(labels.stream().map(LessonView.Received::label).toList());
    // An operator may have pinned a version while the contest was held.
    Optional<Ranker> next =
        rankers.pointer().equals(before)
            ? successor(contest, rankers.versions().get(before.getVersion()))
            : Optional.empty();
    if (next.isEmpty()) {
      return "version " + rankers.pointer().getVersion() + " stays; " + contest.verdict();
    }
    long fittedUpTo = labels.stream().mapToLong(LessonView.Received::at).reduce(1, Math::max);
    int version = rankers.publish(next.get(), fittedUpTo, contest.verdict(), false);
    rankers.prune();
    return "promoted version " + version + "; " + contest.verdict();
  }

  /**
   * The winner, unless it is active already. Without one, a live ranker gives way to the bundle's
   * own.
   */
  private Optional<Ranker> successor(Contest contest, @Nullable RankerRecord active) {
    boolean isLive = active != null && active.getMethod().equals(LiveRanker.METHOD.name());
    return contest
        .winner()
        .or(() -> isLive ? Optional.of(bundle.ranker()) : Optional.empty())
        .filter(
            next ->
                active == null
                    || !ByteBuffer.wrap(next.parameters()).equals(active.getParameters()));
  }

  @Override
  public void close() {
    try (feedback;
        rankers) {
      election.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ofSeconds(5)));
    }
  }
}
