package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Release 0.1.0 wrote these bundles with {@code prepare --recipe paper}, and their scores with
 * {@code rank}. The models and labels come from the engine's fixtures:
 *
 * <ul>
 *   <li>node: {@code SampleGraph} with its first 60 labels, held out;
 *   <li>table: logistic.onnx with the first 80 rows of rows.csv;
 *   <li>image and sequence: cnn.onnx and rows.safetensors with the first 150 of bars.npy;
 *   <li>text: bag.onnx with the first 30 rows of texts.csv.
 * </ul>
 */
class StoredPaperBundlesTest {
  private static final Path STORED = Path.of("src/test/resources/stored");
  private static final Path FIXTURES =
      Path.of(System.getProperty("mutarank.root"), "engine/src/test/resources");

  @ParameterizedTest
  @CsvSource({
    "node, noderank, ",
    "table, mlprior, tables/rows.csv",
    "image, meta-model, deep/bars.npy",
    "sequence, coverage, deep/bars.npy"
  })
  void formatThreeGivesTheScoresThatItGaveWhenItWasWritten(
      String kind, String method, String inputs) {
    assertThat(differences(kind, method, inputs).getMax()).isLessThan(0.001);
  }

  /**
   * The text encoder computes in 8 bits, which processors round differently, and LongTest's forest
   * turns a small difference into a jump of one text's score. So the mean is held, and not each.
   */
  @Test
  void formatThreeGivesTextsNearlyTheScoresThatItGave() {
    assertThat(differences("text", "longtest", "stored/texts.csv").getAverage()).isLessThan(0.06);
  }

  /** It is made as the other image bundle is, and also measures the ensemble's uncertainty. */
  @Test
  void formatFiveGivesTheEnsemblesMarginThatItGave() {
    Function<Bundle, Ranker> margin = bundle -> bundle.ranker("ensemble-margin", Progress.SILENT);
    assertThat(differences("format-5-image", margin, "deep/bars.npy").getMax()).isLessThan(0.001);
  }

  private static DoubleSummaryStatistics differences(String kind, String method, String inputs) {
    return differences(
        "format-3-" + kind,
        bundle -> {
          assertThat(bundle.ranker().method()).isEqualTo(method);
          return bundle.ranker();
        },
        inputs);
  }

  /** How far today's scores lie from the stored ones. */
  private static DoubleSummaryStatistics differences(
      String name, Function<Bundle, Ranker> ranker, String inputs) {
    Map<String, Float> expected = new HashMap<>();
    CsvFile.open(STORED.resolve(name + ".csv"), List.of("id"))
        .forEach(row -> expected.put(row.text(0), row.number(1)));
    try (Bundle bundle = Bundle.open(STORED.resolve(name + ".bundle"));
        Compute compute = new Compute("cpu")) {
      List<Features> features =
          bundle.features(
              new Selection(
                  Optional.ofNullable(inputs).map(FIXTURES::resolve),
                  GraphFiles.AS_THEY_ARE,
                  expected::containsKey),
              compute,
              Progress.SILENT);
      List<Ranked> queue = ranker.apply(bundle).rank(features, bundle.featurizer());
      assertThat(queue)
          .map(Ranked::id)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected.keySet());
      return queue.stream()
          .mapToDouble(line -> Math.abs(line.score() - expected.get(line.id())))
          .summaryStatistics();
    }
  }
}
