package dev.mutarank.engine.node;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.Rewiring;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws the edges that structure mutants add. Draws depend only on the seed and the node's id, so a
 * node gets the same mutants in any batch and on any worker.
 *
 * @param endpoints the nodes to draw from, which are frozen in the bundle
 */
record StructureMutants(int count, int[] endpoints, long seed) {
  private static final int MOST_EDGES = 4;

  List<Rewiring> of(int node, String id) {
    SplittableRandom random = Seeds.stream(seed, "structure/" + id);
    List<Rewiring> mutants = new ArrayList<>();
    for (int mutant = 0; mutant < count; mutant++) {
      IntStream drawn =
          endpoints.length == 0
              ? IntStream.empty()
              : random.ints(1 + mutant % MOST_EDGES, 0, endpoints.length);
      mutants.add(
          new Rewiring(
              node, drawn.map(i -> endpoints[i]).filter(endpoint -> endpoint != node).toArray()));
    }
    return mutants;
  }
}
