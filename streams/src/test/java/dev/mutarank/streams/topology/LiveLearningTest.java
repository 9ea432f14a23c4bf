package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.internal.LiveLabel;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vectors in the stores, and live rankers that read them. */
class LiveLearningTest extends SampleRows {
  private static final Duration SWEEP = Duration.ofSeconds(6);

  /** A ranker that has learned that the model is wrong on the older half. */
  private static Ranker learned() {
    List<String> classes = bundle.featurizer().layout().classes();
    return bundle
        .learner()
        .hold(
            SampleTable.features(bundle, SampleTable.ROWS).stream()
                .map(
                    row ->
                        LiveLabel.fromQueue(
                            row, classes.get(row.vector()[0] > 45 ? row.rival() : row.answer())))
                .toList())
        .winner()
        .orElseThrow();
  }

  private void sendRows() {
    IntStream.range(400, 440).forEach(id -> send(id, row(id)));
    rig.work();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aLiveRankerReordersTheQueueFromStoredVectors(int shards) {
    start(shards);
    sendRows();
    rig.publish(2, learned());

    assertThat(rig.tasks()).isEmpty();
    assertThat(rig.queue().subList(0, 5))
        .allSatisfy(
            item -> {
              assertThat(row(Integer.parseInt(item.id())).get("age").intValue()).isGreaterThan(45);
              assertThat(item.reason()).contains("live mutants learned");
            });
  }

  @Test
  void pendingInputsOfTheReleaseKeepTheirScoresUntilTheyGetVectorsOnce() {
    start(1);
    sendRows();
    List<Priority> before = rig.queue();
    rig.rewriteStore(
        "features",
        bytes -> AvroCodec.SCORED.encode(AvroCodec.STORED_INPUT.decode(bytes).getScored()));
    rig = rig.restartedWith(bundle);
    rig.publish(2, learned());
    assertThat(rig.read(Topic.PRIORITY)).isEmpty();

    rig.work();
    assertThat(rig.queue())
        .hasSameSizeAs(before)
        .allMatch(item -> item.ranker() == 2)
        .anyMatch(item -> item.reason().contains("live mutants"));
    rig.pass(SWEEP);
    assertThat(rig.tasks()).isEmpty();
  }

  @Test
  void aLabelTeachesTheNextBundleEvenPastTheHorizonAndKeepsItsAnswer() {
    start(2);
    send(400, row(400));
    rig.work();
    rig.label("400");
    Feedback first = rig.feedback().get(0);
    rig.pass(Rig.DAY.multipliedBy(3));

    try (Bundle next =
        SampleTable.prepare(
            "binary.json", "label", Methods.DEFAULT, files.resolve("next.bundle"))) {
      rig = rig.restartedWith(next);
      rig.pass(SWEEP);
      rig.work();

      TestRecord<String, byte[]> again = rig.read(Topic.FEEDBACK).get(0);
      assertThat(AvroCodec.FEEDBACK.decode(again.value())).isEqualTo(first);
      assertThat(LiveRecords.lessonIn(again.headers()).orElseThrow().getFeatures().getBundle())
          .isEqualTo(next.id());
      assertThat(rig.queue()).isEmpty();
      rig.passDeadline();
      assertThat(rig.tasks()).isEmpty();
    }
  }

  @Test
  void forgettingErasesTheVector() {
    start(1);
    send(400, row(400));
    send(401, row(401));
    rig.work();
    rig.label("400");
    assertThat(rig.lessons()).hasSize(1);
    rig.forget("400");
    rig.forget("401");

    assertThat(
            rig.stored("features")
                + rig.stored("retired")
                + rig.stored("payloads")
                + rig.stored("labels"))
        .isZero();
    assertThat(rig.read(Topic.FEEDBACK))
        .hasSize(2)
        .allMatch(record -> record.value() == null && !record.headers().iterator().hasNext());
  }
}
