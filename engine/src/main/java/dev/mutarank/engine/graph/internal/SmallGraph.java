package dev.mutarank.engine.graph.internal;

import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import java.util.List;

/** A graph that is one input. Its nodes are known by their places. */
public record SmallGraph(List<FeatureRow> features, Edges edges) {
  public int size() {
    return features.size();
  }

  /** The graphs side by side, with their nodes in the same order. */
  public static SmallGraph union(List<SmallGraph> graphs) {
    List<FeatureRow> features = graphs.stream().flatMap(one -> one.features.stream()).toList();
    return new SmallGraph(
        features,
        Edges.collect(
            features.size(),
            visitor -> {
              int next = 0;
              for (SmallGraph graph : graphs) {
                int start = next;
                graph.edges.forEach((from, to) -> visitor.edge(start + from, start + to));
                next += graph.size();
              }
            }));
  }

  /** The same graph with each linked pair joined once in both directions. */
  public SmallGraph undirected() {
    return new SmallGraph(features, edges.undirected());
  }
}
