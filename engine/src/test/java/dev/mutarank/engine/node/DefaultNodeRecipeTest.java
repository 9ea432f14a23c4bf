package dev.mutarank.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.tensor.Compute;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DefaultNodeRecipeTest {
  private static final Graph GRAPH = SampleGraph.graph();

  @Test
  void aDirectedGraphGetsMutantsThatKeepTheDirection() {
    Edges oneWay =
        Edges.collect(
            SampleGraph.NODES,
            visitor ->
                GRAPH
                    .edges()
                    .forEach((from, to) -> visitor.edge(Math.min(from, to), Math.max(from, to))));
    assertThat(plan(oneWay, 1).stacks())
        .map(MutantPlan.Stack::diet)
        .contains(MutantPlan.Diet.ONE_WAY_FOLDS);
    assertThat(plan(GRAPH.edges(), 1).stacks())
        .map(MutantPlan.Stack::diet)
        .containsOnly(MutantPlan.Diet.TWO_WAY_FOLDS);
  }

  @Test
  void structureMutantsThinOutAsEachGetsDearer() {
    SplittableRandom random = new SplittableRandom(14);
    IntFunction<Edges> dense =
        count ->
            new Edges(
                SampleGraph.NODES,
                random.ints(count, 0, SampleGraph.NODES).toArray(),
                random.ints(count, 0, SampleGraph.NODES).toArray());
    assertThat(plan(GRAPH.edges(), 1).structureMutants()).isEqualTo(4);
    assertThat(plan(dense.apply(4_000), 3).structureMutants()).isEqualTo(1);
    assertThat(plan(dense.apply(40_000), 3).structureMutants()).isZero();
  }

  private static MutantPlan plan(Edges edges, int hopsPerLayer) {
    Network model =
        Network.random(
            Architecture.of(
                SampleGraph.FEATURES, Layer.Tag.of(4, hopsPerLayer), Layer.Tag.of(3, hopsPerLayer)),
            1,
            new SplittableRandom(0));
    Map<String, Integer> labels =
        IntStream.range(0, 60)
            .boxed()
            .collect(Collectors.toMap(SampleGraph::id, SampleGraph::classOf));
    try (Compute compute = new Compute("cpu")) {
      return new DefaultNodeRecipe()
          .plan(
              new NodeSubject(
                  model, new Graph(GRAPH.nodes(), edges), SampleGraph.CLASSES, labels, Set.of()),
              compute,
              Progress.SILENT);
    }
  }
}
