package dev.mutarank.engine.node.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.SampleParts;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredGraphPartsTest {
  private static final Path STORED = Path.of("src/test/resources/stored");

  @ParameterizedTest
  @CsvSource({"whole-graph, false", "edge, true"})
  void formatFiveGivesTheScoresThatItGaveWhenItWasWritten(
      String kind, boolean logged, @TempDir Path folder) throws IOException {
    Map<String, Float> expected = new HashMap<>();
    CsvFile.open(STORED.resolve("format-5-" + kind + ".csv"), List.of("id"))
        .forEach(row -> expected.put(row.text(0), row.number(1)));
    Selection unlabeled =
        new Selection(
            Optional.empty(),
            GraphFiles.AS_THEY_ARE,
            id -> true,
            TableFiles.AS_THEY_ARE,
            logged ? Optional.of(SampleParts.edges(folder).predictions()) : Optional.empty(),
            false);
    try (Bundle bundle = Bundle.open(STORED.resolve("format-5-" + kind + ".bundle"));
        Compute compute = new Compute("cpu")) {
      List<Features> features = bundle.features(unlabeled, compute, Progress.SILENT);
      assertThat(bundle.ranker().rank(features, bundle.featurizer()))
          .hasSize(50)
          .allSatisfy(
              line -> assertThat(line.score()).isCloseTo(expected.get(line.id()), within(0.001f)));
    }
  }
}
