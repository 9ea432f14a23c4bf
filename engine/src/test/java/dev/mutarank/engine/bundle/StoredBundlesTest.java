package dev.mutarank.engine.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredBundlesTest {
  /** The text encoder computes in 8 bits, which processors round differently. */
  @ParameterizedTest
  @CsvSource({
    "node, , 0.001",
    "table, ../tables/rows.csv, 0.001",
    "image, ../deep/bars.npy, 0.001",
    "sequence, ../deep/bars.npy, 0.001",
    "text, texts.csv, 0.05"
  })
  void formatThreeGivesTheScoresThatItGaveWhenItWasWritten(
      String kind, String inputs, float tolerance) {
    Path stored = Path.of("src/test/resources/stored");
    Map<String, Float> expected = new HashMap<>();
    CsvFile.open(stored.resolve("format-3-" + kind + ".csv"), List.of("id"))
        .forEach(row -> expected.put(row.text(0), row.number(1)));
    try (Bundle bundle = Bundle.open(stored.resolve("format-3-" + kind + ".bundle"));
        Compute compute = new Compute("cpu")) {
      List<Features> features =
          bundle.features(
              new Selection(
                  Optional.ofNullable(inputs).map(stored::resolve),
                  GraphFiles.AS_THEY_ARE,
                  expected::containsKey),
              compute,
              Progress.SILENT);
      assertThat(bundle.ranker().rank(features, bundle.featurizer()))
          .isNotEmpty()
          .hasSize(expected.size())
          .allSatisfy(
              line ->
                  assertThat(line.score()).isCloseTo(expected.get(line.id()), within(tolerance)));
    }
  }

  @Test
  void formatFourAndALiveRankerGiveTheScoresThatTheyGaveWhenTheyWereWritten() throws IOException {
    Path stored = Path.of("src/test/resources/stored");
    Map<String, float[]> expected = new HashMap<>();
    CsvFile.open(stored.resolve("format-4-table.csv"), List.of("id"))
        .forEach(row -> expected.put(row.text(0), new float[] {row.number(1), row.number(2)}));
    try (Bundle bundle = Bundle.open(stored.resolve("format-4-table.bundle"));
        Compute compute = new Compute("cpu")) {
      Scorer first = bundle.ranker().load(bundle.featurizer());
      Scorer live =
          Methods.named("live")
              .load(Files.readAllBytes(stored.resolve("live-1.json")), bundle.featurizer());
      Selection rows =
          new Selection(
              Optional.of(SampleTable.ROWS), GraphFiles.AS_THEY_ARE, expected::containsKey);

      assertThat(bundle.features(rows, compute, Progress.SILENT))
          .hasSize(100)
          .allSatisfy(
              row ->
                  assertThat(new float[] {(float) first.score(row), (float) live.score(row)})
                      .containsExactly(expected.get(row.id()), within(0.001f)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mixed, mixed, logged",
    "embedding, embedding, logged",
    "number, embedding, logged-numbers",
    "tags, embedding, logged-tags"
  })
  void formatFiveGivesTheScoresThatItGaveWhenItWasWritten(String name, String data, String log) {
    Path stored = Path.of("src/test/resources/stored");
    Map<String, Float> expected = new HashMap<>();
    CsvFile.open(stored.resolve("format-5-" + name + ".csv"), List.of("id", "score"))
        .forEach(row -> expected.put(row.text(0), row.number(1)));
    Selection inputs =
        new Selection(
            Optional.of(stored.resolve(data + ".jsonl")),
            GraphFiles.AS_THEY_ARE,
            id -> true,
            TableFiles.AS_THEY_ARE,
            Optional.of(stored.resolve(log + ".csv")),
            false);
    try (Bundle bundle = Bundle.open(stored.resolve("format-5-" + name + ".bundle"));
        Compute compute = new Compute("cpu")) {
      assertThat(
              bundle
                  .ranker()
                  .rank(bundle.features(inputs, compute, Progress.SILENT), bundle.featurizer()))
          .hasSize(40)
          .allSatisfy(
              line -> assertThat(line.score()).isCloseTo(expected.get(line.id()), within(0.001f)));
    }
  }
}
