package dev.mutarank.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesOnlyTest {
  private static final Path STORED =
      Path.of(System.getProperty("mutarank.root"), "engine/src/test/resources/stored");

  @Test
  void itRanksATableAsTheWholeEngineDoes() {
    Map<String, Float> expected = new HashMap<>();
    CsvFile.open(STORED.resolve("format-4-table.csv"), List.of("id"))
        .forEach(row -> expected.put(row.text(0), row.number(1)));
    assertThat(rank("format-4-table", "../tables/rows.csv"))
        .filteredOn(line -> expected.containsKey(line.id()))
        .hasSize(100)
        .allSatisfy(
            line -> assertThat(line.score()).isCloseTo(expected.get(line.id()), within(0.001f)));
  }

  @ParameterizedTest
  @CsvSource({"node,", "image, ../deep/bars.npy", "sequence, ../deep/bars.npy", "text, texts.csv"})
  void otherKindsSayWhatToUseInItsPlace(String kind, String inputs) {
    assertThatThrownBy(() -> rank("format-3-" + kind, inputs))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("tables-only", "mutarank-engine");
  }

  private static List<Ranked> rank(String name, String inputs) {
    Selection all =
        new Selection(
            Optional.ofNullable(inputs).map(STORED::resolve), GraphFiles.AS_THEY_ARE, id -> true);
    try (Bundle bundle = Bundle.open(STORED.resolve(name + ".bundle"));
        Compute compute = new Compute("cpu")) {
      return bundle
          .ranker()
          .rank(bundle.features(all, compute, Progress.SILENT), bundle.featurizer());
    }
  }
}
