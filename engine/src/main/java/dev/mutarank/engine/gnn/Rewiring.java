package dev.mutarank.engine.gnn;

import dev.mutarank.engine.graph.Edges;
import java.util.Arrays;
import java.util.List;

/**
 * A structure mutant: the graph with {@code node} joined both ways to each of {@code endpoints}.
 */
public record Rewiring(int node, int[] endpoints) {
  private static final int[] NONE = {};

  public Rewiring {
    for (int endpoint : endpoints) {
      if (endpoint == node) {
        throw new IllegalArgumentException("node " + node + " cannot be its own endpoint");
      }
    }
  }

  /** The nodes in the graph as it is. */
  static List<Rewiring> none(int[] nodes) {
    return Arrays.stream(nodes).mapToObj(node -> new Rewiring(node, NONE)).toList();
  }

  /** The whole mutated graph, which the tuned path never builds. */
  public Edges applyTo(Edges edges) {
    return Edges.collect(
        edges.nodes(),
        visitor -> {
          edges.forEach(visitor);
          for (int endpoint : endpoints) {
            visitor.edge(endpoint, node);
            visitor.edge(node, endpoint);
          }
        });
  }

  /** The sources of the added edges that enter {@code target}. */
  int[] addedSources(int target) {
    if (target == node) {
      return endpoints;
    }
    int added = addedDegree(target);
    if (added == 0) {
      return NONE;
    }
    int[] sources = new int[added];
    Arrays.fill(sources, node);
    return sources;
  }

  int addedDegree(int target) {
    int added = 0;
    for (int endpoint : endpoints) {
      added += endpoint == target || node == target ? 1 : 0;
    }
    return added;
  }
}
