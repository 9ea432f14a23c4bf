package dev.mutarank.engine.gnn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.gnn.internal.Pooling;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PooledPassTest {
  private static final Graph GRAPH =
      GraphFiles.AS_THEY_ARE.read(PygParityTest.GOLDEN, Progress.SILENT);
  private static final SmallGraph WHOLE = new SmallGraph(GRAPH.nodes().features(), GRAPH.edges());

  private static PooledNetwork load(String name, String... settings) {
    return new PygModel(
            PygParityTest.GOLDEN.resolve(name + ".safetensors"),
            Activation.RELU,
            List.of(),
            List.of(settings))
        .loadPooled(Progress.SILENT);
  }

  /**
   * Only a linear layer follows the pooling here, so PyTorch Geometric's answers for nodes give
   * ours.
   */
  @ParameterizedTest
  @ValueSource(strings = {"gcn3", "gat3", "sage3", "tag"})
  void theMeanIsThatOfTheNodesLogitsWhateverElseIsInTheBatch(String name) {
    CsvFile golden =
        CsvFile.open(PygParityTest.GOLDEN.resolve(name + ".probabilities.csv"), List.of("id"));
    double[] logits = new double[golden.header().size() - 1];
    golden.forEach(
        row -> Arrays.setAll(logits, c -> logits[c] + Math.log(row.number(c + 1)) / WHOLE.size()));
    SmallGraph lone =
        new SmallGraph(WHOLE.features().subList(0, 1), new Edges(1, new int[0], new int[0]));
    try (Compute compute = new Compute("cpu")) {
      assertThat(load(name).run(List.of(lone, WHOLE, lone), compute).get(1))
          .containsExactly(Scores.logSoftmax(logits), within(1e-3f));
    }
  }

  @ParameterizedTest
  @CsvSource({"MEAN, 2, 0", "SUM, 4, 0", "MAX, 3, 2"})
  void eachReadoutJoinsTheNodesAsItsNameSays(Pooling.Readout readout, double first, double second) {
    Network identity =
        new Network(
            Architecture.of(2, new Layer.Linear(2, false)),
            1,
            Map.of(
                WeightNames.projection(0, 0),
                new Tensor(new int[] {2, 1, 2}, new float[] {1, 0, 0, 1})));
    SmallGraph pair =
        new SmallGraph(
            List.of(FeatureRow.of(new float[] {1, 2}), FeatureRow.of(new float[] {3, -2})),
            new Edges(2, new int[0], new int[0]));
    try (Compute compute = new Compute("cpu")) {
      assertThat(
              new PooledNetwork(identity, new Pooling(1, readout))
                  .run(List.of(pair), compute)
                  .get(0))
          .containsExactly(Scores.logSoftmax(new double[] {first, second}), within(1e-5f));
    }
  }

  @Test
  void aSettingThatCannotBeFollowedIsRefused() {
    assertThat(load("gcn3", "pool=add").pooling()).isEqualTo(new Pooling(3, Pooling.Readout.SUM));
    assertThatThrownBy(() -> load("gcn3", "pool=attention"))
        .hasMessageContaining("mean, sum or max");
    assertThatThrownBy(() -> load("gcn3", "conv1.pool=max"))
        .hasMessageContaining("the last convolution");
  }
}
