package dev.mutarank.streams.topology;

import static dev.mutarank.schemas.avro.internal.Action.LABEL;
import static dev.mutarank.schemas.avro.internal.Action.OPINION;
import static dev.mutarank.schemas.avro.internal.Action.SETTLEMENT;
import static dev.mutarank.schemas.avro.internal.Action.SKIP;
import static dev.mutarank.schemas.avro.internal.Action.UNDO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.internal.Action;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.DeskRequest;
import dev.mutarank.schemas.avro.internal.RevisedWrite;
import dev.mutarank.schemas.avro.internal.Ruling;
import dev.mutarank.schemas.avro.internal.StepRecord;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.review.internal.DeskHeaders;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.LabelLine;
import dev.mutarank.streams.review.internal.LabelState;
import dev.mutarank.streams.review.internal.Step;
import dev.mutarank.streams.review.internal.Teamwork;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that name a revision, second opinions, and the history that all writes leave. */
class RevisionsTest extends SampleBundle {
  @BeforeEach
  void start() {
    rig = new Rig(bundle, state, 1, 1000);
    rig.send(A);
    rig.work();
  }

  @Test
  void aStaleWriteChangesNothingAndARepeatedOneCountsOnce() {
    assertThat(write(0, "a", LABEL, "ant")).isEqualTo(Ruling.DONE);
    assertThat(write(0, "a", LABEL, "ant")).isEqualTo(Ruling.DONE);
    assertThat(write(0, "b", LABEL, "bee")).isEqualTo(Ruling.STALE);
    assertThat(write(1, "b", LABEL, "bee")).isEqualTo(Ruling.DONE);
    assertThat(write(1, "a", UNDO, "")).isEqualTo(Ruling.STALE);
    assertThat(write(0, "a", LABEL, "ant")).isEqualTo(Ruling.DONE);

    assertThat(history().steps()).map(Step::label).containsExactly("ant", "bee");
    assertThat(storedLabel()).contains("bee");
  }

  @Test
  void aWriteWithoutARevisionKeepsTheReleasedRuleAndWhatItReplaced() {
    write(0, "a", LABEL, "ant");
    rig.pass(Duration.ofSeconds(1));
    rig.label(A, "'label':'cat','author':'early','time':1");
    rig.label(A, "'label':'bee','author':'b'");
    rig.label(A, "'undo':true,'author':'c'");

    assertThat(history().steps())
        .map(Step::inWords)
        .containsExactly("a labeled it \"ant\"", "b labeled it \"bee\"", "c took its label back");
    assertThat(rig.queueIds()).containsExactly(A);
  }

  @Test
  void aDifferingOpinionLeavesTheLabelUntilALeadSettles() {
    write(0, "a", LABEL, "ant");
    assertThat(write(1, "a", OPINION, "bee")).isEqualTo(Ruling.REFUSED);
    write(1, "b", OPINION, "bee");
    assertThat(history().state()).isEqualTo(LabelState.CONFLICT);
    assertThat(storedLabel()).contains("ant");

    assertThat(write(2, "b", UNDO, "")).isEqualTo(Ruling.REFUSED);
    write(2, "lead", SETTLEMENT, "bee");
    rig.pass(Duration.ofSeconds(1));
    rig.label(A, "'label':'bee','author':'import'");

    assertThat(write(3, "a", LABEL, "ant")).isEqualTo(Ruling.SETTLED);
    assertThat(storedLabel()).contains("bee");
    assertThat(Teamwork.of(List.of(LabelLine.of(history()))).labelers())
        .contains(
            new Teamwork.Labeler("a", 0, 0, 1, 0, 1), new Teamwork.Labeler("b", 0, 0, 1, 0, 0));
  }

  @Test
  void whoeverAgreesWithALabelDoesNotTakeItFromItsAuthor() {
    write(0, "a", LABEL, "ant");
    write(1, "b", LABEL, "ant");
    write(2, "lead", SETTLEMENT, "ant");
    assertThat(LabelLine.of(history()).decision().author()).isEqualTo("a");

    write(3, "lead", SETTLEMENT, "bee");
    assertThat(LabelLine.of(history()).decision().author()).isEqualTo("lead");
  }

  @Test
  void oneOtherPersonAtATimeHoldsASecondOpinion() {
    write(0, "a", LABEL, "ant");

    assertThat(List.of(hold("a"), hold("b"), hold("c")))
        .containsExactly(Ruling.REFUSED, Ruling.DONE, Ruling.REFUSED);
    rig.pass(Duration.ofSeconds(61));
    assertThat(hold("c")).isEqualTo(Ruling.DONE);
  }

  @Test
  void aLabelOfTheReleaseIsItsHistorysFirstStep() {
    rig.label(A, "'label':'ant','author':'a'");
    rig.store("labels").delete(LabelHistory.KEY + A);

    assertThat(write(0, "b", LABEL, "bee")).isEqualTo(Ruling.STALE);
    assertThat(write(1, "b", LABEL, "bee")).isEqualTo(Ruling.DONE);
    assertThat(history().steps()).map(Step::author).containsExactly("a", "b");
  }

  @Test
  void erasureTakesTheHistoryToo() {
    write(0, "a", LABEL, "ant");

    rig.forget(A);

    assertThat(write(0, "a", LABEL, "ant")).isEqualTo(Ruling.REFUSED);
    assertThat(rig.stored("labels")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void afterAnyWritesTheHistoryTheLabelAndTheQueueAgree(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Action> actions = List.of(LABEL, SKIP, UNDO, OPINION, SETTLEMENT);
    for (int turn = 0; turn < 120; turn++) {
      Action action = actions.get(random.nextInt(actions.size()));
      String label = action == SKIP || action == UNDO ? "" : random.nextBoolean() ? "ant" : "bee";
      String author =
          action == SETTLEMENT ? "lead" : List.of("a", "b", "lead").get(random.nextInt(3));
      LabelHistory before = history();
      if (random.nextInt(5) == 0) {
        rig.label(A, label.isEmpty() ? "'undo':true" : "'label':'" + label + "'");
      } else if (random.nextInt(4) == 0) {
        write(before.revision() + (random.nextBoolean() ? 1 : -1), author, action, label);
        assertThat(history()).isEqualTo(before);
      } else {
        boolean done = write(before.revision(), author, action, label) == Ruling.DONE;
        assertThat(history().revision()).isEqualTo(before.revision() + (done ? 1 : 0));
      }
      rig.pass(Duration.ofMillis(random.nextInt(2)));
      LabelHistory after = history();
      assertThat(storedLabel()).isEqualTo(after.label().map(Step::label));
      assertThat(rig.queueIds().contains(A))
          .isEqualTo(after.state() == LabelState.NONE || after.state() == LabelState.UNDONE);
    }
  }

  private Ruling write(int revision, String author, Action action, String label) {
    StepRecord step = new StepRecord(action, label, author, 0L);
    return ask(new RevisedWrite(step, revision, author.equals("lead"))).getRuling();
  }

  private Ruling hold(String labeler) {
    return ask(new ClaimRecord(A, labeler, 60, false, "")).getRuling();
  }

  private LabelHistory history() {
    return LabelHistory.of(A, ask(null).getHistory());
  }

  private Optional<String> storedLabel() {
    return Optional.ofNullable(rig.store("labels").get(A))
        .map(AvroCodec.LABEL::decode)
        .map(LabelRecord::getLabel);
  }

  private DeskReply ask(Object body) {
    rig.write(Topic.DESK, A, AvroCodec.DESK_REQUEST.encode(new DeskRequest(A, "request", body)));
    return DeskHeaders.replyIn(rig.read(Topic.GRANTS).get(0).headers()).orElseThrow();
  }
}
