package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTopologyTest extends SampleBundle {
  private static List<Ranked> offline;

  @BeforeAll
  static void rank() {
    offline = SampleGraph.rank(bundle, Methods.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 50})
  void joinsShardsWhoseVerdictsRepeatAndComeOutOfOrder(int shards) {
    start(shards, 1000);
    List<Ranked> expected = offline.subList(0, 15);
    expected.forEach(line -> rig.send(line.id()));
    List<Verdict> verdicts = new ArrayList<>(rig.verdicts());
    verdicts.addAll(List.copyOf(verdicts));
    Collections.shuffle(verdicts, new Random(shards));
    verdicts.forEach(rig::answer);

    assertSameQueue(expected);
    assertThat(rig.priorityKeys).doesNotHaveDuplicates();
    assertThat(rig.read(Topic.FEATURES)).hasSize(15);
    assertThat(rig.stored("verdicts")).isZero();
  }

  @Test
  void oneShardRepeatedDoesNotStandInForAnother() {
    start(2, 1000);
    rig.send(A);
    Verdict first = rig.verdicts().get(0);
    rig.answer(first);
    rig.answer(first);
    assertThat(rig.queue()).isEmpty();
  }

  @Test
  void aNewRankerReordersTheQueueAndRunsNoMutant() {
    start(1, 1000);
    offline.forEach(line -> rig.send(line.id()));
    rig.work();
    List<String> before = rig.queueIds();

    rig.publish(1, bundle.ranker(Methods.CONFIDENCE, Progress.SILENT));

    assertSameQueue(SampleGraph.rank(bundle, Methods.CONFIDENCE));
    assertThat(rig.queueIds()).isNotEqualTo(before);
    assertThat(rig.queue()).allMatch(item -> item.ranker() == 1);
    assertThat(rig.tasks()).isEmpty();
  }

  @Test
  void anUnusableRankerIsNeverUsed() {
    start(1, 1000);
    Ranker good = bundle.ranker();
    rig.publish(1, good);
    rig.publish(2, new Ranker(good.method(), List.of("other"), good.mutants(), good.parameters()));
    rig.publish(
        3, new Ranker(good.method(), good.featureNames(), good.mutants(), "{".getBytes(UTF_8)));
    rig.write(Topic.RANKERS, bundle.id() + "/active", new byte[] {1, 2, 3});
    rig.pass(Duration.ofSeconds(1));
    rig.pass(Duration.ofSeconds(1));
    rig.send(A);
    rig.work();
    assertThat(rig.queue()).singleElement().extracting(Priority::ranker).isEqualTo(1);
    assertThat(rig.metrics.counter("mutarank.rankers.rejected").count()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aLabelAtAnyPointKeepsItsInputOutEvenOnReplay(int stepsBeforeLabel) {
    start(1, 1000);
    List<Runnable> steps = new ArrayList<>(List.of(() -> rig.send(A, B), rig::work));
    steps.add(stepsBeforeLabel, () -> rig.label(A));
    steps.forEach(Runnable::run);
    rig.send(A, B);
    assertThat(rig.tasks()).isEmpty();
    assertThat(rig.queueIds()).containsExactly(B);
    assertThat(rig.stored("features") + rig.stored("payloads")).isEqualTo(2);
  }

  @Test
  void anInputThatTheBundleHasALabelForIsNotQueued() {
    start(1, 1000);
    rig.send(SampleGraph.id(0));
    assertThat(rig.tasks()).isEmpty();
  }

  @Test
  void onlyTheAwaitedRevisionAndBundleCount() {
    start(1, 1000);
    rig.send(A);
    Verdict stale = rig.verdicts().get(0);
    rig.write(Topic.INPUTS, A, "{\"changed\":true}".getBytes(UTF_8));
    Verdict fresh = rig.verdicts().get(0);
    rig.answer(stale);
    rig.answer(VerdictRecord.newBuilder(fresh.record()).setBundle("other").build());
    assertThat(rig.queue()).isEmpty();
    rig.answer(fresh);
    assertThat(rig.queueIds()).containsExactly(A);
  }

  @ParameterizedTest
  @EnumSource(names = {"INPUTS", "LABELS", "EVENTS", "VERDICTS"})
  void aBadRecordGoesToDeadLettersWholeAndTheStreamGoesOn(Topic topic) {
    start(1, 1000);
    byte[] junk = {0, -1, 'x'};
    rig.write(topic, "key", junk);
    rig.send(A);
    rig.work();

    TestRecord<String, byte[]> letter = onlyDeadLetter("malformed");
    assertThat(letter.key()).isEqualTo("key");
    assertThat(letter.value()).isEqualTo(junk);
    assertThat(Rig.header(letter, "topic")).isEqualTo(Rig.DEPLOYMENT.topic(topic));
    assertThat(rig.queueIds()).containsExactly(A);
  }

  @Test
  void anUnknownNodeIsDeadLetteredOnce() {
    start(3, 1000);
    rig.send("nobody", A);
    rig.work();
    TestRecord<String, byte[]> letter = onlyDeadLetter("refused");
    assertThat(letter.value()).asString(UTF_8).isEqualTo("{\"id\":\"nobody\"}");
    assertThat(Rig.header(letter, "detail")).contains("no node 'nobody'");
    assertThat(rig.queueIds()).containsExactly(A);
  }

  @Test
  void lagNeverCausesARetry() {
    start(1, 1000);
    rig.send(A);
    rig.tasks();
    rig.pass(Duration.ofHours(5));
    assertThat(rig.tasks()).isEmpty();
  }

  @Test
  void aLostVerdictIsAskedForAgainUntilTheTriesRunOut() {
    start(2, 1000);
    rig.send(A);
    rig.verdicts().stream()
        .filter(verdict -> verdict.record().getShard() == 0)
        .forEach(rig::answer);
    for (int retry = 0; retry < 2; retry++) {
      rig.passDeadline();
      assertThat(rig.tasks()).map(TaskRecord::getShard).containsExactly(1);
    }
    rig.passDeadline();
    assertThat(Rig.header(onlyDeadLetter("timed-out"), "detail")).contains("3 tries");
    assertThat(rig.stored("verdicts")).isZero();
  }

  @Test
  void aFailureOfEveryShardCostsOneTry() {
    start(4, 1000);
    rig.send(A);
    rig.tasks().forEach(task -> rig.answer(failure(task, FailureKind.ERROR)));
    rig.passDeadline();
    rig.work();
    assertThat(rig.queueIds()).containsExactly(A);
  }

  @Test
  void aWorkerThatKeepsFailingGivesADeadLetterWithItsCause() {
    start(1, 1000);
    rig.send(A);
    for (int attempt = 0; attempt < 3; attempt++) {
      rig.tasks().forEach(task -> rig.answer(failure(task, FailureKind.ERROR)));
      rig.passDeadline();
    }
    assertThat(Rig.header(onlyDeadLetter("failed"), "detail")).contains("out of memory");
  }

  @Test
  void workersOfAnotherBundleCostNoTries() {
    start(1, 1000);
    rig.send(A);
    for (int attempt = 0; attempt < 6; attempt++) {
      rig.tasks().forEach(task -> rig.answer(failure(task, FailureKind.OTHER_BUNDLE)));
      rig.passDeadline();
    }
    rig.work();
    assertThat(rig.queueIds()).containsExactly(A);
  }

  @Test
  void aFullQueueKeepsTheHighestScores() {
    start(1, 10);
    offline.stream().map(Ranked::id).sorted().limit(40).forEach(rig::send);
    List<Verdict> verdicts = rig.verdicts();
    verdicts.forEach(rig::answer);
    Set<String> sent =
        verdicts.stream().map(verdict -> verdict.record().getId()).collect(Collectors.toSet());
    assertSameQueue(offline.stream().filter(line -> sent.contains(line.id())).limit(10).toList());
  }

  @Test
  void oldInputsExpireAndAreForgottenAfterTheReplayHorizon() {
    start(1, 1000);
    rig.send(A);
    rig.work();
    rig.pass(Rig.DAY.plusSeconds(1));
    rig.send(A);
    assertThat(rig.queue()).isEmpty();
    assertThat(rig.tasks()).isEmpty();
    rig.pass(Rig.DAY.plusSeconds(1));
    assertThat(rig.stored("entries") + rig.stored("retired")).isZero();
  }

  private void start(int shards, int maxPending) {
    rig = new Rig(bundle, state, shards, maxPending);
  }

  private static VerdictRecord failure(TaskRecord task, FailureKind kind) {
    return new VerdictRecord(
        task.getId(),
        task.getBundle(),
        task.getRevision(),
        task.getShard(),
        List.of(),
        new Failure(kind, "out of memory"));
  }

  private TestRecord<String, byte[]> onlyDeadLetter(String cause) {
    List<TestRecord<String, byte[]>> letters = rig.read(Topic.DEAD_LETTERS);
    assertThat(letters).map(letter -> Rig.header(letter, "cause")).containsExactly(cause);
    return letters.get(0);
  }

  private void assertSameQueue(List<Ranked> expected) {
    Map<String, Priority> queue =
        rig.queue().stream().collect(Collectors.toMap(Priority::id, item -> item));
    assertThat(queue).containsOnlyKeys(expected.stream().map(Ranked::id).toList());
    for (Ranked line : expected) {
      assertThat(queue.get(line.id()).score()).isCloseTo(line.score(), within(1e-4f));
      assertThat(queue.get(line.id()).reason()).isEqualTo(line.reason());
    }
  }
}
