package dev.mutarank.engine.edge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.table.internal.NumberMutants;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EdgeRowsTest {
  private static final int NODES = 12;
  private static final int EDGES = 90;

  /** With loops and parallel edges. */
  private static EdgeGraph graph(SplittableRandom random) {
    return new EdgeGraph(
        new Nodes(ids(NODES), List.of(), Collections.nCopies(NODES, FeatureRow.of(new float[0]))),
        new EdgeGraph.EdgeList(
            ids(EDGES),
            random.ints(EDGES, 0, NODES).toArray(),
            random.ints(EDGES, 0, NODES).toArray()));
  }

  private static List<String> ids(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toList();
  }

  /** Class 0 stays the commonest, whichever fold is flipped. */
  private static List<DealtLabel> labels(IntPredicate flipped) {
    return IntStream.range(0, 80)
        .mapToObj(
            edge ->
                new DealtLabel(
                    String.valueOf(edge),
                    (edge % 7 == 0) != flipped.test(edge) ? 1 : 0,
                    edge % EdgeRows.PARTS))
        .toList();
  }

  private static List<double[]> trainingRows(EdgeGraph graph, List<DealtLabel> labels, int member) {
    return new EdgeRows(graph, labels)
        .examples(labels, member).stream().map(one -> one.row().values()).toList();
  }

  @Property(tries = 15, seed = "1")
  void aMemberSeesNoLabelOfItsFoldAndNoRowItsOwn(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    EdgeGraph graph = graph(random);
    int member = random.nextInt(NumberMutants.FOLDS);
    int other = (member + 1) % NumberMutants.FOLDS;
    List<DealtLabel> plain = labels(edge -> false);
    List<DealtLabel> foldFlipped = labels(edge -> edge % NumberMutants.FOLDS == member);
    List<double[]> rows = trainingRows(graph, plain, member);

    assertThat(trainingRows(graph, foldFlipped, member)).containsExactlyElementsOf(rows);
    assertThat(trainingRows(graph, labels(edge -> edge == other), member).get(other))
        .isEqualTo(rows.get(other));
    assertThat(trainingRows(graph, foldFlipped, other).get(other))
        .isNotEqualTo(trainingRows(graph, plain, other).get(other));

    EdgeRows served = new EdgeRows(graph, foldFlipped);
    EdgeRows.Edge edge = served.edge(graph.ends(member));
    assertThat(Scores.doubles(served.row(edge, served.blindMember(edge.ends()))))
        .isEqualTo(rows.get(member));
  }

  @Property(tries = 10, seed = "3")
  void bothDirectionsOfALabeledEdgeShareAPart(@ForAll long seed) {
    int[] sources = IntStream.range(0, 200).map(edge -> edge / 2 + edge % 2).toArray();
    int[] targets = IntStream.range(0, 200).map(edge -> edge / 2 + 1 - edge % 2).toArray();
    EdgeGraph path =
        new EdgeGraph(
            new Nodes(ids(101), List.of(), Collections.nCopies(101, FeatureRow.of(new float[0]))),
            new EdgeGraph.EdgeList(ids(200), sources, targets));
    Map<String, Integer> labels =
        ids(120).stream().collect(Collectors.toMap(id -> id, id -> Integer.parseInt(id) / 2 % 2));

    List<DealtLabel> dealt = EdgeFolds.deal(path, labels, seed);

    assertThat(dealt).hasSize(120);
    assertThat(
            dealt.stream()
                .map(one -> List.of(Integer.parseInt(one.id()) / 2, one.fold()))
                .distinct())
        .hasSize(60);
    assertThat(dealt.stream().map(DealtLabel::fold).distinct()).hasSize(EdgeRows.PARTS);
  }

  @Property(tries = 30, seed = "2")
  void commonNeighboursAndParallelEdgesAreThoseOfAPlainSearch(@ForAll long seed) {
    EdgeGraph graph = graph(new SplittableRandom(seed));
    BiFunction<Integer, Integer, IntStream> between =
        (a, b) ->
            IntStream.range(0, EDGES)
                .filter(
                    e ->
                        (graph.source(e) == a && graph.target(e) == b)
                            || (graph.source(e) == b && graph.target(e) == a));
    for (int edge = 0; edge < EDGES; edge++) {
      EdgeGraph.Ends ends = graph.ends(edge);
      assertThat(graph.parallel(ends).toArray())
          .containsExactlyInAnyOrder(
              between.apply(ends.source(), ends.target()).filter(e -> e != ends.edge()).toArray());
      assertThat(graph.triangles(ends).stream().mapToInt(EdgeGraph.Triangle::node).toArray())
          .containsExactly(
              IntStream.range(0, NODES)
                  .filter(
                      node ->
                          ends.source() != ends.target()
                              && node != ends.source()
                              && node != ends.target())
                  .filter(
                      node ->
                          between.apply(node, ends.source()).count()
                                  * between.apply(node, ends.target()).count()
                              > 0)
                  .toArray());
    }
  }
}
