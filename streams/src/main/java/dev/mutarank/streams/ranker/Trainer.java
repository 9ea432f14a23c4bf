package dev.mutarank.streams.ranker;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Challenge;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Learns from labels: holds a {@link Challenge} whenever enough new ones have come, and promotes
 * the winner. Every trainer follows the labels, but only the one that its group gives the rankers
 * topic's single partition acts. Not thread-safe.
 */
public final class Trainer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Trainer.class);
  private static final int MOST_LABELS = 20_000;
  private static final int FEWEST_NEW_LABELS = 10;

  private static final long SHORTEST_REST_MS = 500;

  /** Leaves most of a core to the other roles. */
  private static final int REST_PER_WORK = 4;

  private final Bundle bundle;
  private final List<Labeled> reference;
  private final Duration promoteEvery;
  private final Progress progress;
  private final FeedbackView labels;
  private final TopicReader feedback;
  private final RankerTopic rankers;
  private final Consumer<String, byte[]> election;
  private long changesAtLastChallenge;
  private long restUntil;

  /** The trainer's connections. It is elected while the election consumer has a partition. */
  record Clients(TopicReader feedback, RankerTopic rankers, Consumer<String, byte[]> election) {}

  public Trainer(Deployment deployment, Bundle bundle, Duration promoteEvery, Progress progress) {
    this(
        bundle.reference(),
        new Clients(
            new TopicReader(deployment, Topic.FEEDBACK),
            new RankerTopic(deployment, bundle.id()),
            deployment.consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, deployment.trainerGroup()))),
        bundle,
        promoteEvery,
        progress);
    election.subscribe(List.of(deployment.topic(Topic.RANKERS)));
  }

  Trainer(
      List<Labeled> reference,
      Clients clients,
      Bundle bundle,
      Duration promoteEvery,
      Progress progress) {
    this.bundle = bundle;
    this.promoteEvery = promoteEvery;
    this.progress = progress;
    feedback = clients.feedback();
    rankers = clients.rankers();
    election = clients.election();
    this.reference = reference;
    labels = new FeedbackView(MOST_LABELS, this::hasOwnFeatures);
  }

  /** Reads new labels, and holds a challenge if one is due. */
  public void step() {
    feedback.poll(labels);
    election.poll(Duration.ZERO);
    long now = System.currentTimeMillis();
    if (election.assignment().isEmpty()
        || labels.changes() - changesAtLastChallenge < FEWEST_NEW_LABELS
        || now < restUntil) {
      return;
    }
    try {
      feedback.catchUp(labels);
      champion().ifPresent(this::challenge);
    } catch (KafkaUnavailableException e) {
      LOG.info("Training is on hold: {}", e.getMessage());
    }
    restUntil =
        System.currentTimeMillis()
            + Math.max(SHORTEST_REST_MS, REST_PER_WORK * (System.currentTimeMillis() - now));
  }

  /** The active ranker, unless it is pinned or the newest version is too recent. */
  private Optional<RankerRecord> champion() {
    RankerPointer pointer = rankers.pointer();
    NavigableMap<Integer, RankerRecord> versions = rankers.versions();
    return Optional.ofNullable(versions.get(pointer.getVersion()))
        .filter(
            active ->
                !pointer.getPinned()
                    && System.currentTimeMillis() - versions.lastEntry().getValue().getCreatedAt()
                        >= promoteEvery.toMillis());
  }

  private void challenge(RankerRecord active) {
    changesAtLastChallenge = labels.changes();
    List<Challenge.Live> live = labels.latest().stream().map(this::toLive).toList();
    Challenge.hold(
            new Challenge.Champion(scorerOf(active), active.getFittedUpTo()),
            bundle.featurizer(),
            reference,
            live)
        .filter(Challenge::isWon)
        // An operator may have pinned a version while this one was fitted.
        .filter(won -> champion().equals(Optional.of(active)))
        .ifPresent(won -> promote(won, active));
  }

  private boolean hasOwnFeatures(Feedback label) {
    return label.getFeatures() != null && label.getFeatures().getBundle().equals(bundle.id());
  }

  private Challenge.Live toLive(Feedback label) {
    int truth = bundle.featurizer().layout().classes().indexOf(label.getLabel().getLabel());
    Labeled row = new Labeled(Wire.toFeatures(label.getFeatures()), truth, true);
    return new Challenge.Live(row, label.getReceivedAt());
  }

  /** The topology passes over a ranker that it cannot use, and so does the contest. */
  private Scorer scorerOf(RankerRecord active) {
    try {
      return Wire.toRanker(active).load(bundle.featurizer());
    } catch (BadInputException e) {
      return bundle.ranker().load(bundle.featurizer());
    }
  }

  private void promote(Challenge won, RankerRecord beaten) {
    String note =
        String.format(
            Locale.ROOT,
            "fitted on %,d live labels; log loss %.3f below version %d on the next %,d",
            won.fittedOn(),
            won.gain(),
            beaten.getVersion(),
            won.testedOn());
    int version = rankers.publish(won.challenger(), won.fittedUpTo(), note, false);
    progress.note("Promoted ranker version " + version + ": " + note);
  }

  @Override
  public void close() {
    try (feedback;
        rankers) {
      election.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ofSeconds(5)));
    }
  }
}
