package dev.mutarank.engine.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.FloatRange;
import net.jqwik.api.constraints.IntRange;

class ContextTest {
  private static final Graph GRAPH = SampleGraph.graph();
  private static final GraphView VIEW =
      GraphView.byDiet(GRAPH, FeatureScaling.fit(GRAPH.nodes().features(), SampleGraph.FEATURES))
          .get(MutantPlan.Diet.TWO_WAY_FOLDS);

  @Property(tries = 30, seed = "4")
  void aNodesOwnLabelNeverShowsInItsSignals(
      @ForAll @IntRange(max = SampleGraph.LABELED - 1) int node) {
    int[] labels =
        IntStream.range(0, SampleGraph.NODES)
            .map(other -> other < SampleGraph.LABELED ? SampleGraph.classOf(other) : -1)
            .toArray();
    int[] hidden = labels.clone();
    hidden[node] = -1;
    assertThat(nearby(VIEW.edges(), labels, 3).of(node, true))
        .containsExactly(nearby(VIEW.edges(), hidden, 3).of(node, true));
    assertThat(similar(labels, node)).containsExactly(similar(hidden, node));
  }

  @Example
  void countsLabelsOneAndTwoHopsAway() {
    Edges path = new Edges(4, new int[] {0, 1, 1}, new int[] {1, 2, 3}).undirected();
    float[] signals = nearby(path, new int[] {1, 0, 1, 1}, 2).of(0, true);
    assertThat(Arrays.copyOf(signals, 4))
        .containsExactly(
            new float[] {(float) Math.log(2), 0, 0, (float) Math.log(3)}, within(1e-6f));
  }

  @Property(tries = 30, seed = "5")
  void scalingIgnoresAColumnsUnit(@ForAll @FloatRange(min = 0.01f, max = 1e6f) float unit) {
    Function<Float, FeatureRow> firstRow =
        factor -> {
          List<FeatureRow> rows =
              IntStream.range(0, 9)
                  .mapToObj(
                      i ->
                          FeatureRow.of(
                              new float[] {
                                factor * (i + 1), i % 4 == 0 ? factor : 0, i < 2 ? 1 : 0, 7
                              }))
                  .toList();
          return FeatureScaling.fit(rows, 4).apply(rows.get(0));
        };
    assertThat(firstRow.apply(unit).dense(4))
        .containsExactly(firstRow.apply(1f).dense(4), within(1e-4f));
  }

  private static NearbyLabels nearby(Edges edges, int[] labels, int classes) {
    return new NearbyLabels(
        edges, node -> labels[node], NearbyLabels.links(edges, labels, classes));
  }

  private static float[] similar(int[] labels, int node) {
    List<Integer> voters =
        IntStream.range(0, labels.length).filter(other -> labels[other] >= 0).boxed().toList();
    return new SimilarLabels(
            voters.stream().map(VIEW.features()::get).toList(),
            voters.stream().mapToInt(voter -> labels[voter]).toArray(),
            3)
        .of(VIEW.features().get(node), voters.indexOf(node));
  }
}
