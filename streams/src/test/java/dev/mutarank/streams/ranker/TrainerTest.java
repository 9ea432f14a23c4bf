package dev.mutarank.streams.ranker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.Notes;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.MockTopic;
import dev.mutarank.streams.kafka.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test but the first takes one condition away from a setting in which a challenger wins. */
class TrainerTest {
  private static final Duration PROMOTE_EVERY = Duration.ofDays(1);
  private static final int ENOUGH = 300;

  @TempDir static Path files;
  private static Bundle bundle;
  private static List<Features> rows;

  private final MockTopic feedback = new MockTopic(Topic.FEEDBACK);
  private final MockTopic topic = new MockTopic(Topic.RANKERS);
  private final MockConsumer<String, byte[]> election = topic.consumer();
  private final Notes progress = new Notes();
  private RankerTopic rankers;
  private Trainer trainer;

  @BeforeAll
  static void prepare() {
    bundle =
        SampleTable.prepare(
            "logistic.onnx", "label", Methods.DEFAULT, files.resolve("rows.bundle"));
    rows = SampleTable.features(bundle, SampleTable.ROWS);
  }

  @AfterAll
  static void closeBundle() {
    if (bundle != null) {
      bundle.close();
    }
  }

  @BeforeEach
  void start() {
    rankers = openRankers();
    addVersion(1, 0);
    rankers.activate(1, false);
    election.subscribe(List.of(topic.partition.topic()));
    election.rebalance(Set.of(topic.partition));
    trainer =
        new Trainer(
            bundle.reference(),
            new Trainer.Clients(feedback.reader(), openRankers(), election),
            bundle,
            PROMOTE_EVERY,
            progress);
  }

  @AfterEach
  void stop() {
    trainer.close();
    rankers.close();
  }

  @Test
  void itPromotesAClearWinner() {
    labelAsMistakes(ENOUGH, bundle.id());
    trainer.step();

    assertThat(rankers.pointer()).isEqualTo(new RankerPointer(2, false));
    assertThat(rankers.versions().get(2).getFittedUpTo())
        .as("all but the 50 tested")
        .isEqualTo(ENOUGH - 50);
    assertThat(progress.notes)
        .singleElement()
        .asString()
        .startsWith("Promoted ranker version 2: fitted on 250 live labels");
  }

  @Test
  void itLeavesAPinnedRankerAlone() {
    rankers.activate(1, true);
    labelAsMistakes(ENOUGH, bundle.id());
    assertStepPromotesNothing();
  }

  @Test
  void itWaitsWhileTheNewestVersionIsRecentEvenIfThatIsNotActive() {
    addVersion(2, System.currentTimeMillis());
    labelAsMistakes(ENOUGH, bundle.id());
    assertStepPromotesNothing();
  }

  @Test
  void itActsOnlyOnceItIsElected() {
    election.rebalance(Set.of());
    labelAsMistakes(ENOUGH, bundle.id());
    assertStepPromotesNothing();

    election.rebalance(Set.of(topic.partition));
    trainer.step();
    assertThat(rankers.pointer().getVersion()).isEqualTo(2);
  }

  /** A contest needs ten new labels to be held at all, and seventy to fit and test on. */
  @ParameterizedTest
  @ValueSource(ints = {9, 69})
  void itNeedsEnoughLabels(int labels) {
    labelAsMistakes(labels, bundle.id());
    assertStepPromotesNothing();
  }

  @Test
  void itIgnoresTheLabelsOfAnotherBundle() {
    labelAsMistakes(ENOUGH, "other");
    assertStepPromotesNothing();
  }

  @Test
  void itOutlivesBrokersThatRefuseTheWinner() {
    topic.refusesWrites = true;
    labelAsMistakes(ENOUGH, bundle.id());
    assertStepPromotesNothing();
  }

  private void assertStepPromotesNothing() {
    int before = topic.stored.size();
    trainer.step();
    assertThat(topic.stored).hasSize(before);
    assertThat(progress.notes).isEmpty();
  }

  private RankerTopic openRankers() {
    return new RankerTopic(bundle.id(), topic.reader(), topic::writer);
  }

  private void addVersion(int version, long createdAt) {
    RankerRecord record = Wire.toRecord(bundle.ranker(), bundle.id(), version, 0, "");
    record.setCreatedAt(createdAt);
    topic.add(bundle.id() + "/" + version, AvroCodec.RANKER.encode(record));
  }

  /** Gives rows a class that the model lacks, which the first ranker cannot have foreseen. */
  private void labelAsMistakes(int count, String bundleId) {
    InputEntry entry = new InputEntry(InputState.LABELED, bundleId, 1L, 1, 1, 0L, 0L, 0L);
    for (int i = 0; i < count; i++) {
      Features row = rows.get(i);
      long time = i + 1L;
      LabelRecord label = new LabelRecord(row.id(), "maybe", false, "", time);
      String predicted = bundle.featurizer().layout().classes().get(row.answer());
      feedback.add(
          row.id(),
          AvroCodec.FEEDBACK.encode(
              new Feedback(label, time, Wire.toRecord(row, predicted, entry))));
    }
  }
}
