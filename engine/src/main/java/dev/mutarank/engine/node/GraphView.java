package dev.mutarank.engine.node;

import dev.mutarank.engine.gnn.Inference;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.tensor.Compute;
import java.util.List;
import java.util.Map;

/** The edges and features that a network reads. */
record GraphView(Edges edges, List<FeatureRow> features) {

  /** The graph as the user's model reads it. */
  static GraphView asGiven(Graph graph) {
    return new GraphView(graph.edges(), graph.nodes().features());
  }

  /**
   * The graph as cross-fitted mutants read it: scaled features, and one two-way edge per linked
   * pair.
   */
  static GraphView cleaned(Graph graph, FeatureScaling scaling) {
    Edges undirected = graph.edges().undirected();
    Edges simple =
        Edges.collect(
            undirected.nodes(),
            visitor ->
                undirected.forEach(
                    (from, to) -> {
                      if (from != to) {
                        visitor.edge(from, to);
                      }
                    }));
    return new GraphView(simple, graph.nodes().features().stream().map(scaling::apply).toList());
  }

  /** What each diet reads. */
  static Map<MutantPlan.Diet, GraphView> byDiet(Graph graph, FeatureScaling scaling) {
    GraphView twoWay = cleaned(graph, scaling);
    return Map.of(
        MutantPlan.Diet.AS_THE_MODEL,
        asGiven(graph),
        MutantPlan.Diet.TWO_WAY_FOLDS,
        twoWay,
        MutantPlan.Diet.ONE_WAY_FOLDS,
        new GraphView(graph.edges(), twoWay.features()));
  }

  Inference inference(Network network, Compute compute) {
    return new Inference(network, edges, features, compute);
  }
}
