package dev.mutarank.engine.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.fixtures.Notes;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.rank.Xgboost;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleTest {
  @TempDir static Path folder;
  private static SampleGraph sample;
  private static Path file;

  @BeforeAll
  static void prepare() {
    sample = SampleGraph.write(folder);
    file = sample.prepare(0);
  }

  @Test
  void theDefaultFindsMistakesSoonerThanConfidence() {

    try (Bundle bundle = Bundle.open(file)) {
      double ours =
          SampleGraph.apfd(SampleGraph.rank(bundle, Methods.DEFAULT), sample.testLabels());
      assertThat(ours)
          .isGreaterThan(
              0.05
                  + SampleGraph.apfd(
                      SampleGraph.rank(bundle, Methods.CONFIDENCE), sample.testLabels()));
    }
  }

  @Test
  void theSeedDecidesEveryByte() {
    assertThat(sample.prepare(0)).hasSameBinaryContentAs(file);
    try (Bundle first = Bundle.open(file);
        Bundle second = Bundle.open(sample.prepare(1))) {
      assertThat(second.id()).isNotEqualTo(first.id());
    }
  }

  @Test
  void garbageCollectionDuringTrainingChangesNoWeight() {
    ScheduledExecutorService collector = Executors.newSingleThreadScheduledExecutor();
    Future<?> collecting =
        collector.scheduleWithFixedDelay(System::gc, 0, 15, TimeUnit.MILLISECONDS);
    try {
      assertThat(List.of(sample.prepare(0), sample.prepare(0)))
          .allSatisfy(again -> assertThat(again).hasSameBinaryContentAs(file));
    } finally {
      collecting.cancel(false);
      collector.shutdown();
    }
  }

  @Test
  void theBoosterLearnsOnlyFromHeldOutLabels() {
    assumeTrue(Xgboost.isAvailable(), Xgboost.HOW_TO_INSTALL);
    try (Bundle heldOut = Bundle.open(file);
        Bundle training =
            Bundle.open(
                sample.prepare(
                    sample.labels(),
                    Methods.DEFAULT,
                    ReferenceMode.TRAINING,
                    0,
                    Progress.SILENT))) {
      assertThat(notesOnFitting(heldOut)).noneMatch(note -> note.contains("XGBoost joins in once"));
      assertThat(notesOnFitting(training)).anyMatch(note -> note.contains("XGBoost joins in once"));
      assertThat(SampleGraph.rank(training, Methods.DEFAULT))
          .isEqualTo(SampleGraph.rank(training, Methods.POOLED));
    }
  }

  private static List<String> notesOnFitting(Bundle bundle) {
    Notes notes = new Notes();
    Ranker.fit(Methods.DEFAULT, bundle.featurizer(), bundle.reference(), bundle.seed(), notes);
    return notes.notes;
  }

  @Test
  void aScoreDoesNotDependOnItsBatchOrShards() {
    try (Bundle bundle = Bundle.open(file);
        Compute noCache = new Compute("cpu", 0)) {
      Kind<?> kind = bundle.kind(noCache);
      Scorer scorer = bundle.ranker().load(bundle.featurizer());
      for (Ranked line : SampleGraph.rank(bundle, Methods.DEFAULT).subList(0, 30)) {
        List<Outcome> outcomes =
            IntStream.of(2, 0, 1)
                .mapToObj(
                    shard ->
                        (Judgement.Judged)
                            Judgement.of(kind, List.of(Input.of(line.id())), new Shard(shard, 3))
                                .get(0))
                .flatMap(judged -> judged.outcomes().stream())
                .toList();
        assertThat(scorer.score(bundle.featurizer().of(line.id(), outcomes)))
            .isCloseTo(line.score(), within(1e-4));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"20,1", "240,3", "0,1"})
  void fallsBackToConfidenceWithFewLabelsOrOneClass(int below, int step) {
    Path labels =
        SampleGraph.writeLabels(
            folder.resolve("few.csv"), IntStream.range(0, below).filter(node -> node % step == 0));
    Notes notes = new Notes();
    try (Bundle bundle =
        Bundle.open(sample.prepare(labels, Methods.DEFAULT, ReferenceMode.AUTO, 0, notes))) {
      assertThat(bundle.ranker().method()).isEqualTo(Methods.CONFIDENCE);
      assertThat(SampleGraph.rank(bundle, Methods.CONFIDENCE))
          .hasSize(SampleGraph.NODES - below / step);
      assertThat(notes.warnings)
          .singleElement()
          .asString()
          .contains("falling back to the model's own confidence");
    }
  }

  @Test
  void aChangedByteIsRefusedOrChangesNothing() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    Path damaged = folder.resolve("damaged.bundle");
    int refused = 0;
    try (Bundle original = Bundle.open(file)) {
      for (int place : new SplittableRandom(7).ints(200, 0, whole.length).toArray()) {
        byte[] copy = whole.clone();
        copy[place] ^= 0x10;
        try (Bundle opened = Bundle.open(Files.write(damaged, copy))) {
          assertThat(opened.id()).isEqualTo(original.id());
        } catch (BadInputException e) {
          assertThat(e).hasMessageContaining("damaged.bundle is corrupt");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(180);
  }

  @Test
  void aStoredBundleOfFormatOneGivesItsStoredScores() {
    Path stored = Path.of("src/test/resources/stored");
    try (Bundle bundle = Bundle.open(stored.resolve("format-1.bundle"))) {
      Map<String, Float> scores =
          SampleGraph.rank(bundle, Methods.DEFAULT).stream()
              .collect(Collectors.toMap(Ranked::id, Ranked::score));
      CsvFile.open(stored.resolve("format-1.csv"), List.of("id"))
          .forEach(
              row ->
                  assertThat(scores.remove(row.text(1))).isCloseTo(row.number(2), within(1e-3f)));
      assertThat(scores).isEmpty();
      assertThat(bundle.reference()).hasSize(SampleGraph.LABELED);
    }
  }

  @Test
  void aLaterFormatAsksForAnUpgrade() throws IOException {
    Path later = Files.copy(file, folder.resolve("later.bundle"));
    try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(later)) {
      Files.writeString(zip.getPath("manifest.json"), "{\"format\":999,\"parts\":[]}");
    }
    assertThatThrownBy(() -> Bundle.open(later)).hasMessageContainingAll("format 999", "upgrade");
  }
}
