package dev.mutarank.papers;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.graph.Edges;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Ways to damage a graph's edges, to see how a model and its ranking hold up. */
public enum Perturbation {
  /** Half the changes remove an edge inside a class, and half add one between classes. */
  DICE,
  RANDOM_ADD,
  RANDOM_REMOVE,
  /**
   * Picks pairs of nodes at random, and links those that are not linked and unlinks those that are.
   */
  RANDOM_FLIP;

  /**
   * Changes {@code rate} times as many pairs of nodes as are linked, each at most once. A removal
   * takes all edges of a pair. An addition goes both ways if every edge of the graph does.
   *
   * @param labels each node's class, or -1; only DICE reads them
   */
  public Edges apply(Edges edges, int[] labels, double rate, long seed) {
    PairChanges pairs = new PairChanges(edges, Seeds.stream(seed, "perturb"));
    int changes = (int) Math.round(rate * pairs.linked());
    int[] all = IntStream.range(0, edges.nodes()).toArray();
    switch (this) {
      case DICE -> {
        pairs.remove(changes / 2, (a, b) -> labels[a] >= 0 && labels[a] == labels[b]);
        pairs.toggle(
            changes - changes / 2,
            Arrays.stream(all).filter(node -> labels[node] >= 0).toArray(),
            (a, b) -> labels[a] != labels[b] && !pairs.isLinked(a, b));
      }
      case RANDOM_ADD -> pairs.toggle(changes, all, (a, b) -> !pairs.isLinked(a, b));
      case RANDOM_REMOVE -> pairs.remove(changes, (a, b) -> true);
      case RANDOM_FLIP -> pairs.toggle(changes, all, (a, b) -> true);
    }
    return pairs.result();
  }
}
