package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.node.MutantPlan;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PaperRecipeTest {
  @TempDir Path folder;

  @Test
  void theGridsHaveThePublishedSizes() {
    assertThat(gridSize(Layer.Gcn.of(16))).isEqualTo(48);
    assertThat(gridSize(Layer.Gat.of(16, 4))).isEqualTo(192);
    assertThat(gridSize(Layer.Sage.of(16))).isEqualTo(24);
    assertThat(gridSize(Layer.Tag.of(16, 3))).isEqualTo(24);
  }

  @Test
  void everyListedSettingVariesAndOnlyInTheFirstLayer() {
    List<Architecture> mutants =
        PaperRecipe.stacks(model(Layer.Gat.of(16, 4))).stream()
            .map(MutantPlan.Stack::architecture)
            .toList();
    List<Layer.Gat> first =
        mutants.stream().map(mutant -> (Layer.Gat) mutant.layers().get(0)).toList();
    assertThat(first).map(Layer.Gat::width).contains(17, 18, 19);
    assertThat(first).map(Layer.Gat::heads).containsOnly(4, 5);
    assertThat(first).map(Layer.Gat::negativeSlope).containsOnly(0.1f, 0.2f);
    Stream.<Function<Layer.Gat, Boolean>>of(
            Layer.Gat::bias, Layer.Gat::concat, Layer.Gat::selfLoops)
        .forEach(flag -> assertThat(first).map(flag).contains(true, false));
    assertThat(mutants).map(mutant -> mutant.layers().get(1)).containsOnly(Layer.Gcn.of(3));
  }

  @Test
  void itRanksAWeakModelsMistakesEarly() {
    PaperMethodsTest.assumeLibraries();
    SampleGraph sample = SampleGraph.write(folder);
    try (Bundle bundle =
        Bundle.open(
            sample.prepare(sample.labels(), "paper", ReferenceMode.AUTO, 0, Progress.SILENT))) {
      assertThatThrownBy(() -> bundle.ranker(Methods.DEFAULT, Progress.SILENT))
          .hasMessageContaining("default recipe");
      assertThat(bundle.ranker().method()).isEqualTo(PaperMethods.NODERANK);
      assertThat(bundle.featurizer().layout().mutants()).isEqualTo(265 + 147 + 48 + 1);
      assertThat(
              SampleGraph.apfd(
                  SampleGraph.rank(bundle, PaperMethods.NODERANK), sample.testLabels()))
          .isGreaterThan(0.65);
    }
  }

  @Test
  void itRefusesLabelsOnWhichTheModelIsNeverWrong() {
    SampleGraph sample = SampleGraph.write(folder);
    Set<String> right;
    try (Bundle bundle = Bundle.open(sample.prepare(0))) {
      right =
          bundle.reference().stream()
              .filter(row -> !row.wrong())
              .map(row -> row.features().id())
              .collect(Collectors.toSet());
    }
    Path labels =
        SampleGraph.writeLabels(
            folder.resolve("right.csv"),
            IntStream.range(0, SampleGraph.NODES)
                .filter(node -> right.contains(SampleGraph.id(node))));
    assertThatThrownBy(
            () -> sample.prepare(labels, "paper", ReferenceMode.AUTO, 0, Progress.SILENT))
        .hasMessageContainingAll("cannot be fitted", "wrong on 0 of");
  }

  private static Architecture model(Layer first) {
    return Architecture.of(5, first, Layer.Gcn.of(3));
  }

  private static int gridSize(Layer first) {
    return PaperRecipe.stacks(model(first)).stream()
        .filter(stack -> stack.name().startsWith("grid"))
        .mapToInt(stack -> stack.members() * stack.schedule().epochs().size())
        .sum();
  }
}
