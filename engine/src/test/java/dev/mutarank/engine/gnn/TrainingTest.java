package dev.mutarank.engine.gnn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.node.ModelSetting;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TrainingTest {
  private static final Graph GRAPH = SampleGraph.graph();
  private static final int[] LABELED = IntStream.range(0, SampleGraph.LABELED).toArray();
  private static final int[] CLASSES = Arrays.stream(LABELED).map(SampleGraph::classOf).toArray();
  private static final Schedule SHORT = new Schedule(List.of(30), 0.05f, 5e-4f, 0.2f, 0.1f);

  static Stream<Architecture> architectures() {
    return Stream.of(
        Architecture.of(SampleGraph.FEATURES, Layer.Gcn.of(8), Layer.Gcn.of(3)),
        Architecture.of(SampleGraph.FEATURES, Layer.Gat.of(4, 2), Layer.Gat.of(3, 1)),
        Architecture.of(SampleGraph.FEATURES, Layer.Sage.of(8), Layer.Sage.of(3)),
        Architecture.of(SampleGraph.FEATURES, Layer.Tag.of(8, 2), Layer.Tag.of(3, 2)));
  }

  @ParameterizedTest
  @MethodSource("architectures")
  void learnsTheCommunities(Architecture architecture) {
    Tensor answers = trainAndPredict(architecture, 1, Examples.all(LABELED, CLASSES));
    long right =
        IntStream.range(SampleGraph.LABELED, SampleGraph.NODES)
            .filter(node -> Outcome.largest(answers.row(node), 0, 3) == SampleGraph.classOf(node))
            .count();
    assertThat(right / 120.0).isGreaterThan(0.65);
  }

  @ParameterizedTest
  @MethodSource("architectures")
  void aMemberNeverSeesItsOwnFold(Architecture architecture) {
    int[] folds = Arrays.stream(LABELED).map(node -> node % 2).toArray();
    int[] foldZeroRelabeled =
        Arrays.stream(LABELED).map(node -> folds[node] == 0 ? 0 : CLASSES[node]).toArray();
    float[] before = trainAndPredict(architecture, 2, new Examples(LABELED, CLASSES, folds)).row(1);
    float[] after =
        trainAndPredict(architecture, 2, new Examples(LABELED, foldZeroRelabeled, folds)).row(1);
    assertThat(Arrays.copyOfRange(after, 0, 3)).containsExactly(Arrays.copyOfRange(before, 0, 3));
    assertThat(after[3]).isNotEqualTo(before[3]);
  }

  @Test
  void everyModelSettingGivesAMutantThatAnswersDifferently() {
    for (ModelSetting setting : ModelSetting.values()) {
      Architecture original =
          architectures()
              .filter(candidate -> setting.change(candidate).isPresent())
              .findFirst()
              .orElseThrow();
      Tensor mutant =
          trainAndPredict(
              setting.change(original).orElseThrow(), 1, Examples.all(LABELED, CLASSES));
      assertThat(mutant.data())
          .as(setting.name())
          .isNotEqualTo(trainAndPredict(original, 1, Examples.all(LABELED, CLASSES)).data());
    }
  }

  private static Tensor trainAndPredict(Architecture architecture, int members, Examples examples) {
    SplittableRandom random = new SplittableRandom(5);
    try (Compute compute = new Compute("auto")) {
      Network trained =
          Training.run(
                  Network.random(architecture, members, random),
                  GRAPH.edges(),
                  GRAPH.nodes().features(),
                  examples,
                  SHORT,
                  random,
                  compute,
                  () -> {})
              .get(0);
      return new Inference(trained, GRAPH.edges(), GRAPH.nodes().features(), compute)
          .predict(IntStream.range(0, SampleGraph.NODES).toArray());
    }
  }
}
