package dev.mutarank.engine.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Directed edges between nodes that are numbered from 0. A repeated edge counts each time, as in
 * PyTorch Geometric. Self loops are held apart from other edges, because layers treat them apart.
 * The arrays that it returns are its own: do not change them.
 */
public final class Edges {
  private final int[][] sources;
  private final int[][] targets;
  private final int[] loops;
  private final long count;

  /** Edge {@code i} runs from {@code from[i]} to {@code to[i]}. Their order does not matter. */
  public Edges(int nodes, int[] from, int[] to) {
    sources = group(nodes, to, from);
    targets = group(nodes, from, to);
    loops = new int[nodes];
    for (int i = 0; i < from.length; i++) {
      loops[from[i]] += from[i] == to[i] ? 1 : 0;
    }
    count = from.length;
  }

  /** Receives one edge. */
  @FunctionalInterface
  public interface Visitor {
    void edge(int from, int to);
  }

  /** The edges that {@code source} hands to its visitor. */
  public static Edges collect(int nodes, Consumer<Visitor> source) {
    IntArrayList from = new IntArrayList();
    IntArrayList to = new IntArrayList();
    source.accept(
        (a, b) -> {
          from.add(a);
          to.add(b);
        });
    return new Edges(nodes, from.toIntArray(), to.toIntArray());
  }

  public int nodes() {
    return loops.length;
  }

  public long count() {
    return count;
  }

  /** The other nodes with an edge into {@code node}, in ascending order. */
  public int[] sources(int node) {
    return sources[node];
  }

  /** The other nodes that {@code node} has an edge to, in ascending order. */
  public int[] targets(int node) {
    return targets[node];
  }

  public int loops(int node) {
    return loops[node];
  }

  public boolean has(int from, int to) {
    return from == to ? loops[from] > 0 : Arrays.binarySearch(targets[from], to) >= 0;
  }

  public void forEach(Visitor visitor) {
    for (int node = 0; node < nodes(); node++) {
      for (int target : targets[node]) {
        visitor.edge(node, target);
      }
      for (int i = 0; i < loops[node]; i++) {
        visitor.edge(node, node);
      }
    }
  }

  /** How many edges have no edge going back. */
  public long oneWayCount() {
    return IntStream.range(0, nodes())
        .mapToLong(
            node -> Arrays.stream(targets[node]).filter(target -> !has(target, node)).count())
        .sum();
  }

  /** Each linked pair joined once in both directions, as {@code to_undirected} does. */
  public Edges undirected() {
    return collect(
        nodes(),
        visitor -> {
          for (int node = 0; node < nodes(); node++) {
            int from = node;
            IntStream.concat(Arrays.stream(sources[node]), Arrays.stream(targets[node]))
                .distinct()
                .forEach(to -> visitor.edge(from, to));
            if (loops[node] > 0) {
              visitor.edge(node, node);
            }
          }
        });
  }

  private static int[][] group(int nodes, int[] keys, int[] values) {
    int[] left = new int[nodes];
    for (int i = 0; i < keys.length; i++) {
      left[keys[i]] += keys[i] == values[i] ? 0 : 1;
    }
    int[][] groups = new int[nodes][];
    Arrays.setAll(groups, node -> new int[left[node]]);
    for (int i = 0; i < keys.length; i++) {
      if (keys[i] != values[i]) {
        groups[keys[i]][--left[keys[i]]] = values[i];
      }
    }
    Arrays.stream(groups).forEach(Arrays::sort);
    return groups;
  }
}
