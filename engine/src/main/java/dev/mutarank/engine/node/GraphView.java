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

  /** What each diet reads. */
  static Map<MutantPlan.Diet, GraphView> byDiet(Graph graph, FeatureScaling scaling) {
    return byDiet(
        asGiven(graph),
        graph.edges().links(),
        graph.nodes().features().stream().map(scaling::apply).toList());
  }

  /**
   * Cross-fitted mutants read scaled features, and most of them one two-way edge per linked pair.
   */
  static Map<MutantPlan.Diet, GraphView> byDiet(
      GraphView asGiven, Edges links, List<FeatureRow> scaled) {
    return Map.of(
        MutantPlan.Diet.AS_THE_MODEL, asGiven,
        MutantPlan.Diet.TWO_WAY_FOLDS, new GraphView(links, scaled),
        MutantPlan.Diet.ONE_WAY_FOLDS, new GraphView(asGiven.edges(), scaled));
  }

  Inference inference(Network network, Compute compute) {
    return new Inference(network, edges, features, compute);
  }
}
