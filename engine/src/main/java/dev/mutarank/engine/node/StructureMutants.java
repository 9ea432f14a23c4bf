package dev.mutarank.engine.node;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.Rewiring;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;

/**
 * Draws the edges that structure mutants add. Draws depend only on the seed and the node's id, so a
 * node gets the same mutants in any batch, on any worker and in any changed graph.
 *
 * @param endpoints the ids to draw from, which are frozen in the bundle
 */
record StructureMutants(int count, List<String> endpoints, long seed) {
  private static final int MOST_EDGES = 4;

  /** Per mutant, the ids that the node is joined to. */
  List<List<String>> draw(String id) {
    SplittableRandom random = Seeds.stream(seed, "structure/" + id);
    List<List<String>> mutants = new ArrayList<>();
    for (int mutant = 0; mutant < count; mutant++) {
      mutants.add(
          endpoints.isEmpty()
              ? List.of()
              : random
                  .ints(1 + mutant % MOST_EDGES, 0, endpoints.size())
                  .mapToObj(endpoints::get)
                  .toList());
    }
    return mutants;
  }

  /** {@code numbers} gives -1 for a node that the graph has lost; no edge goes there. */
  List<Rewiring> of(String id, ToIntFunction<String> numbers) {
    int node = numbers.applyAsInt(id);
    return draw(id).stream()
        .map(drawn -> drawn.stream().mapToInt(numbers).filter(other -> other >= 0 && other != node))
        .map(others -> new Rewiring(node, others.toArray()))
        .toList();
  }
}
