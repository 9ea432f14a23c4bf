package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Signature;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How often a graph has each small part, by a hash of the part. The order of its nodes does not
 * matter.
 *
 * @param colours of its nodes, over all rounds of the {@link Palette}
 * @param pairs of nodes a few edges apart, by their colours and that distance
 * @param rings per link, the shortest through it. Colours alone cannot tell a ring from a chain.
 */
record Fragments(Long2IntMap colours, Long2IntMap pairs, Long2IntMap rings) {
  private static final int FARTHEST_PAIR = 4;
  private static final int LONGEST_RING = 6;

  /** A search stops before a step along more edges than this, so that hubs cost little. */
  private static final int WIDEST_STEP = 64;

  /** The shortest paths to a node: how many there are, and the sum of their nodes' hashes. */
  private record Paths(long count, long sum) {
    Paths plus(Paths other) {
      return new Paths(count + other.count, sum + other.sum);
    }
  }

  static Fragments of(SmallGraph graph, Palette palette) {
    Edges links = graph.edges().links();
    List<long[]> rounds = palette.rounds(graph.features(), links);
    return new Fragments(
        palette.counts(graph), pairs(links, rounds.get(1)), rings(links, rounds.get(0)));
  }

  private static Long2IntMap pairs(Edges links, long[] colours) {
    Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
    for (int node = 0; node < colours.length; node++) {
      List<Map<Integer, Paths>> layers = layers(links, node, -1, FARTHEST_PAIR, colours);
      for (int distance = 1; distance < layers.size(); distance++) {
        for (int other : layers.get(distance).keySet()) {
          counts.addTo(
              new Signature().add(distance).add(colours[node] + colours[other]).value(), 1);
        }
      }
    }
    return counts;
  }

  /** A ring counts once by its length, and once by the features and degrees of its nodes. */
  private static Long2IntMap rings(Edges links, long[] colours) {
    long[] hashes = new long[colours.length];
    Arrays.setAll(
        hashes, node -> new Signature().add(colours[node]).add(links.targets(node).length).value());
    Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
    links.forEach(
        (from, to) -> {
          List<Map<Integer, Paths>> layers = layers(links, from, to, LONGEST_RING - 1, hashes);
          Paths around = layers.get(layers.size() - 1).get(to);
          if (around != null) {
            counts.addTo(layers.size(), 1);
            counts.addTo(around.sum, 1);
          }
        });
    return counts;
  }

  /** The nodes at each distance from the start, until a detour reaches the {@code goal}, if any. */
  private static List<Map<Integer, Paths>> layers(
      Edges links, int start, int goal, int steps, long[] hashes) {
    Map<Integer, Paths> last = Map.of(start, new Paths(1, hashes[start]));
    List<Map<Integer, Paths>> layers = new ArrayList<>(List.of(last));
    Set<Integer> seen = new HashSet<>(last.keySet());
    while (layers.size() <= steps && !last.containsKey(goal) && canStepFrom(last.keySet(), links)) {
      Map<Integer, Paths> next = new HashMap<>();
      last.forEach(
          (node, paths) -> {
            for (int other : links.targets(node)) {
              if (!seen.contains(other) && (node != start || other != goal)) {
                next.merge(
                    other,
                    new Paths(paths.count, paths.sum + paths.count * hashes[other]),
                    Paths::plus);
              }
            }
          });
      seen.addAll(next.keySet());
      layers.add(next);
      last = next;
    }
    return layers;
  }

  private static boolean canStepFrom(Set<Integer> nodes, Edges links) {
    int edges = 0;
    for (int node : nodes) {
      edges += links.targets(node).length;
    }
    return edges > 0 && edges <= WIDEST_STEP;
  }
}
