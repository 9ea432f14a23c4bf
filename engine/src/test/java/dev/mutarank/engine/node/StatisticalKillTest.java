package dev.mutarank.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticalKillTest {
  @TempDir Path folder;

  /**
   * For 20 against 16 of 20, t is 2.18 (p = .036) and d is 0.69. For 20 against 17, t is 1.83 (p =
   * .075).
   */
  @ParameterizedTest
  @CsvSource({
    "20,20,0.5,false",
    "20,0,0.5,true",
    "20,16,0.5,true",
    "16,20,0.5,true",
    "20,16,0.7,false",
    "20,17,0.3,false",
    "10,12,0,false"
  })
  void aKillNeedsBothSignificanceAndEffect(
      int first, int second, double effectSize, boolean killed) {
    assertThat(new StatisticalKill(20, effectSize).differ(first, second)).isEqualTo(killed);
  }

  @Test
  void aKilledMutantVotesForTheOtherClassThatItFavours() {
    float[] saysFirst = {0, -5, -5};
    float[] saysThird = {-5, -4, 0};
    float[] verdicts =
        new StatisticalKill(4, 0.5)
            .verdicts(
                0,
                join(saysFirst, saysFirst, saysFirst, saysFirst),
                join(
                    saysFirst, saysFirst, saysFirst, saysThird, saysThird, saysThird, saysThird,
                    saysThird));
    assertThat(verdicts).containsExactly(1, 0, 0, 0, 0, 1);
  }

  @ParameterizedTest
  @CsvSource({"0,60", "5,5"})
  void theModelsRunsTrainAsLongAsItDidOrElseAsTheMutants(int given, int epochs) {
    Architecture model = Architecture.of(3, Layer.Gcn.of(2));
    MutantPlan.Stack mutant =
        new MutantPlan.Stack("one", model, 1, Schedule.usual(60), MutantPlan.Diet.AS_THE_MODEL);
    MutantPlan once = new MutantPlan(0, List.of(), List.of(mutant), Methods.CONFIDENCE);
    assertThat(new StatisticalKill(4, 0.5, given).repeat(once, model).stacks())
        .map(stack -> stack.schedule().lastEpoch())
        .containsExactly(epochs, 60);
  }

  @Test
  void aBundleKeepsTheRuleAndAnUnchangedMutantIsRarelyKilled() {
    SampleGraph sample = SampleGraph.write(folder);
    Path file = folder.resolve("statistical.bundle");
    try (Compute compute = new Compute("cpu")) {
      NodeSubject subject =
          NodeSubject.read(
              PygModel.of(sample.model()),
              folder,
              GraphFiles.AS_THEY_ARE,
              sample.labels(),
              Optional.empty(),
              List.of(),
              Progress.SILENT);
      Preparation.write(
          NodePreparation.train(
              subject,
              new SameAndBlind(),
              Optional.of(new StatisticalKill(10, 0.5)),
              0,
              compute,
              Progress.SILENT),
          ReferenceMode.AUTO,
          file,
          Progress.SILENT);
      try (Bundle bundle = Bundle.open(file)) {
        List<Features> inputs = bundle.features(Selection.UNLABELED, compute, Progress.SILENT);
        assertThat(bundle.featurizer().layout().mutants()).isEqualTo(2);
        assertThat(inputs.stream().filter(input -> input.kills().get(0)).count()).isLessThan(12);
        assertThat(inputs.stream().filter(input -> input.kills().get(1)).count()).isGreaterThan(24);
      }
    }
  }

  private static float[] join(float[]... runs) {
    return new Rows(List.of(runs), new boolean[runs.length]).cells();
  }

  /** One mutant that is the model again, and one that ignores edges. */
  private static final class SameAndBlind implements NodeRecipe {
    @Override
    public String name() {
      return "test";
    }

    @Override
    public MutantPlan plan(NodeSubject subject, Compute compute, Progress progress) {
      return new MutantPlan(
          0,
          List.of(),
          List.of(
              new MutantPlan.Stack(
                  "same",
                  subject.model().architecture(),
                  1,
                  Schedule.usual(80),
                  MutantPlan.Diet.AS_THE_MODEL),
              new MutantPlan.Stack(
                  "blind",
                  Architecture.of(SampleGraph.FEATURES, Layer.Linear.of(3)),
                  1,
                  Schedule.usual(80),
                  MutantPlan.Diet.AS_THE_MODEL)),
          Methods.CONFIDENCE);
    }
  }
}
