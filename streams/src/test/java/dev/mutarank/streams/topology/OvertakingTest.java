package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Event;
import dev.mutarank.schemas.avro.ForgetRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.UndoRecord;
import dev.mutarank.schemas.avro.internal.Action;
import dev.mutarank.schemas.avro.internal.DeskRequest;
import dev.mutarank.schemas.avro.internal.RevisedWrite;
import dev.mutarank.schemas.avro.internal.StepRecord;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.kafka.Topic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Decisions that pass a backlog on the events topic end as they would have in order. */
class OvertakingTest extends SampleRows {
  private static final int STORIES = 150;
  private static final Duration MOMENT = Duration.ofMillis(1);

  private final Deque<Runnable> backlog = new ArrayDeque<>();
  private final Map<String, Float> taughtAge = new HashMap<>();

  private record End(boolean queued, String label, float taughtAge) {}

  @BeforeEach
  void start() {
    rig = new Rig(bundle, state, 1, 10_000, false, SampleBundle.NO_AUDITS);
  }

  @Test
  void labelsAndClaimsTakeTheDeskTopic() {
    rig.label("1");
    rig.claim("1", "team-a", 60);
    rig.label("1", "'undo':true");

    assertThat(rig.written()).containsEntry("desk", 3).doesNotContainKey("events");
  }

  @Test
  void withoutThatTopicTheyTakeTheEventsTopic() {
    rig.close();
    rig = Rig.withoutDesk(bundle, state);
    send(1, row(400));
    rig.work();
    rig.label("1");

    assertThat(rig.queue()).isEmpty();
    assertThat(rig.written()).containsEntry("events", 2).doesNotContainKey("desk");
  }

  @Test
  void anyStoryEndsTheSameHoweverLongItsInputsAndErasuresWait() {
    SplittableRandom random = new SplittableRandom(21);
    Set<End> ends = new HashSet<>();
    for (int story = 0; story < STORIES; story++) {
      String inOrder = "in-order-" + story;
      String late = "late-" + story;
      List<String> told = new ArrayList<>();
      for (int turn = random.nextInt(2, 7); turn > 0; turn--) {
        int choice = random.nextInt(20);
        rig.pass(MOMENT);
        if (choice < 9) {
          told.add("content " + choice % 3);
          admitted(inOrder, input(inOrder, 400 + choice % 3)).run();
          backlog.add(admitted(late, input(late, 400 + choice % 3)));
        } else if (choice == 9) {
          told.add("erasure");
          admitted(inOrder, erasure(inOrder)).run();
          backlog.add(admitted(late, erasure(late)));
        } else {
          String decision =
              List.of(
                      "'label':'yes'",
                      "'label':'no'",
                      "'label':'no','time':" + rig.now(),
                      "'skipped':true",
                      "'undo':true")
                  .get(choice % 5);
          told.add(decision);
          rig.label(inOrder, decision);
          rig.label(late, decision);
        }
        if (random.nextInt(4) == 0) {
          told.add("(the backlog clears)");
          clearBacklog();
        }
      }
      clearBacklog();

      assertThat(endOf(late)).as("%s", told).isEqualTo(endOf(inOrder));
      ends.add(endOf(late));
    }
    assertThat(ends).as("queued, gone, and labeled with each content").hasSizeGreaterThan(7);
  }

  @Test
  void whatALabelerDecidesOnTheContentBeforeThemStaysWithThatContent() {
    admitted("1", input("1", 400)).run();
    rig.claim("1", "team-a", 60);
    backlog.add(admitted("1", input("1", 401)));
    rig.pass(MOMENT);
    rig.label("1", "'label':'yes','author':'team-a'");
    rig.label("1", "'undo':true");
    rig.label("1", "'label':'no','author':'team-a'");
    clearBacklog();

    assertThat(endOf("1").queued()).isTrue();
    assertThat(taughtAge).containsEntry("1", row(400).get("age").floatValue());
  }

  @Test
  void soDoesAWriteFromTheConsole() {
    admitted("1", input("1", 400)).run();
    backlog.add(admitted("1", input("1", 401)));
    rig.pass(MOMENT);
    rig.label("1", "'label':'no'");
    RevisedWrite write = new RevisedWrite(new StepRecord(Action.LABEL, "yes", "a", 0L), 1, false);
    rig.writeAt(
        rig.now(),
        Topic.DESK,
        "1",
        AvroCodec.DESK_REQUEST.encode(new DeskRequest("1", "r", write)));
    assertThat(endOf("1").label()).isEqualTo("yes");
    clearBacklog();

    assertThat(endOf("1")).isEqualTo(new End(true, "", 0));
  }

  @Test
  void aDecisionThatAnEarlierReleaseLeftOnEventsCountsUnlessALaterOneHasPassedIt() {
    for (String id : List.of("kept", "corrected", "undone")) {
      admitted(id, input(id, 400)).run();
      LabelRecord label = new LabelRecord(id, "yes", false, "", 0L);
      backlog.add(admitted(id, AvroCodec.EVENT.encode(new Event(label))));
    }
    backlog.add(admitted("corrected", AvroCodec.UNDO.encode(new UndoRecord("corrected"))));
    rig.pass(MOMENT);
    rig.label("corrected", "'label':'no'");
    rig.label("undone", "'undo':true");
    clearBacklog();

    assertThat(Stream.of("kept", "corrected", "undone").map(id -> endOf(id).label()))
        .containsExactly("yes", "no", "");
    assertThat(rig.queueIds()).containsExactly("undone");
  }

  @Test
  void aLabelThatLaterContentHasPassedDoesNotStickToThat() {
    admitted("1", input("1", 400)).run();
    long labeledAt = rig.now();
    rig.pass(MOMENT);
    admitted("1", input("1", 401)).run();
    LabelRecord label = new LabelRecord("1", "yes", false, "", 0L);
    rig.writeAt(labeledAt, Topic.DESK, "1", AvroCodec.EVENT.encode(new Event(label)));

    assertThat(endOf("1")).isEqualTo(new End(true, "", 0));
  }

  @Test
  void aSkipDoesNotDiscardALabelThatAnEarlierReleaseLeftOnEvents() {
    admitted("1", input("1", 400)).run();
    LabelRecord label = new LabelRecord("1", "yes", false, "", 0L);
    backlog.add(admitted("1", AvroCodec.EVENT.encode(new Event(label))));
    rig.pass(MOMENT);
    rig.claim("1", "team-a", 60);
    rig.label("1", "'skipped':true,'author':'team-a'");
    clearBacklog();

    assertThat(endOf("1").label()).isEqualTo("yes");
  }

  @Test
  void havingSeenOneContentSaysNothingOfTheNext() {
    admitted("1", input("1", 400)).run();
    rig.claim("1", "team-a", 60);
    rig.label("1", "'label':'yes','author':'team-a'");
    rig.pass(MOMENT);
    admitted("1", input("1", 401)).run();
    backlog.add(admitted("1", input("1", 402)));
    rig.pass(MOMENT);
    rig.label("1", "'label':'no','author':'team-a'");
    clearBacklog();

    assertThat(endOf("1")).isEqualTo(new End(false, "no", row(402).get("age").floatValue()));
  }

  @Test
  void aLabelOutlivesItsNote() {
    admitted("1", input("1", 400)).run();
    rig.label("1", "'label':'yes'");
    long withNote = rig.stored("labels");
    rig.pass(Rig.DAY.multipliedBy(9));

    assertThat(rig.stored("labels")).isEqualTo(withNote - 1);
    assertThat(endOf("1").label()).isEqualTo("yes");
  }

  @Test
  void theNotesOfAnIdThatNeverComesAreSweptAway() {
    rig.label("1", "'skipped':true");
    rig.label("2", "'undo':true");
    rig.pass(Rig.DAY.multipliedBy(3));

    assertThat(List.of(rig.stored("labels"), rig.stored("entries"))).containsOnly(0L);
  }

  /** A record that is admitted now, and that its owner reads and has scored when it is run. */
  private Runnable admitted(String id, byte[] event) {
    long time = rig.now();
    return () -> {
      rig.writeAt(time, Topic.EVENTS, id, event);
      rig.work();
    };
  }

  private void clearBacklog() {
    backlog.forEach(Runnable::run);
    backlog.clear();
  }

  private static byte[] input(String id, int content) {
    ByteBuffer value = ByteBuffer.wrap(row(content).put("id", id).toString().getBytes(UTF_8));
    return AvroCodec.EVENT.encode(new Event(new Original("test.inputs", 0, 0L, null, value)));
  }

  private static byte[] erasure(String id) {
    return AvroCodec.FORGET.encode(new ForgetRecord(id, "request"));
  }

  private End endOf(String id) {
    for (TestRecord<String, byte[]> record : rig.read(Topic.FEEDBACK)) {
      taughtAge.put(
          record.key(),
          LiveRecords.lessonIn(record.headers())
              .map(lesson -> LiveRecords.valuesOf(lesson.getVector())[0])
              .orElse(0f));
    }
    String label =
        Optional.ofNullable(rig.store("labels").get(id))
            .map(stored -> AvroCodec.LABEL.decode(stored).getLabel())
            .orElse("");
    return new End(
        rig.view().find(id).isPresent(),
        label,
        label.isEmpty() ? 0 : taughtAge.getOrDefault(id, 0f));
  }
}
