package dev.mutarank.engine.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Directed edges between nodes that are numbered from 0. A repeated edge counts each time, as in
 * PyTorch Geometric. Self loops are held apart from other edges, because layers treat them apart.
 * The arrays that it returns are its own: do not change them. Only those of a {@link LiveGraph}
 * ever change.
 */
public final class Edges {
  private static final int[] NONE = {};

  private int[][] sources;
  private int[][] targets;
  private int[] loops;
  private int nodes;
  private long count;

  /** Edge {@code i} runs from {@code from[i]} to {@code to[i]}. Their order does not matter. */
  public Edges(int nodes, int[] from, int[] to) {
    sources = group(nodes, to, from);
    targets = group(nodes, from, to);
    loops = new int[nodes];
    for (int i = 0; i < from.length; i++) {
      loops[from[i]] += from[i] == to[i] ? 1 : 0;
    }
    count = from.length;
    this.nodes = nodes;
  }

  private Edges(int[][] sources, int[][] targets, int[] loops, int nodes) {
    this.sources = sources;
    this.targets = targets;
    this.loops = loops;
    this.nodes = nodes;
    count =
        IntStream.range(0, nodes)
            .mapToLong(node -> (long) targets[node].length + loops[node])
            .sum();
  }

  /** From each node's {@link #targets} and {@link #loops}, which become the result's own. */
  static Edges leaving(int[][] targets, int[] loops) {
    int[] filled = new int[targets.length];
    for (int[] own : targets) {
      for (int target : own) {
        filled[target]++;
      }
    }
    int[][] sources = new int[targets.length][];
    Arrays.setAll(sources, node -> new int[filled[node]]);
    Arrays.fill(filled, 0);
    for (int node = 0; node < targets.length; node++) {
      for (int target : targets[node]) {
        sources[target][filled[target]++] = node;
      }
    }
    Arrays.setAll(
        sources,
        node -> Arrays.equals(sources[node], targets[node]) ? targets[node] : sources[node]);
    return new Edges(sources, targets, loops, targets.length);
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
    return nodes;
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
    return linked(IntStream.range(0, nodes).map(node -> Math.min(1, loops[node])).toArray());
  }

  /** As {@link #undirected}, without self loops. */
  public Edges links() {
    return linked(new int[nodes]);
  }

  private Edges linked(int[] keptLoops) {
    int[][] neighbours = new int[nodes][];
    Arrays.setAll(neighbours, node -> union(sources[node], targets[node]));
    return new Edges(neighbours, neighbours.clone(), keptLoops, nodes);
  }

  /** Each value of two ascending arrays once; the first array itself, if that is the same. */
  private static int[] union(int[] first, int[] second) {
    int[] all = new int[first.length + second.length];
    int size = 0;
    for (int a = 0, b = 0; a + b < all.length; ) {
      boolean fromFirst = b == second.length || (a < first.length && first[a] <= second[b]);
      int value = fromFirst ? first[a++] : second[b++];
      if (size == 0 || all[size - 1] != value) {
        all[size++] = value;
      }
    }
    return Arrays.equals(all, 0, size, first, 0, first.length) ? first : Arrays.copyOf(all, size);
  }

  /** A node's array is replaced and never changed, so copies may share it. */
  Edges copy() {
    return new Edges(sources.clone(), targets.clone(), loops.clone(), nodes);
  }

  void addNode() {
    if (nodes == loops.length) {
      int room = nodes + nodes / 4 + 1;
      sources = Arrays.copyOf(sources, room);
      targets = Arrays.copyOf(targets, room);
      loops = Arrays.copyOf(loops, room);
    }
    sources[nodes] = NONE;
    targets[nodes++] = NONE;
  }

  /** Leaves one such edge, or none. */
  void set(int from, int to, boolean present) {
    count -= targets[from].length + loops[from];
    if (from == to) {
      loops[from] = present ? 1 : 0;
    } else {
      targets[from] = with(targets[from], to, present);
      sources[to] = with(sources[to], from, present);
    }
    count += targets[from].length + loops[from];
  }

  /** Removes all of a node's edges. */
  void isolate(int node) {
    count -= sources[node].length + targets[node].length + loops[node];
    Arrays.stream(sources[node])
        .forEach(other -> targets[other] = with(targets[other], node, false));
    Arrays.stream(targets[node])
        .forEach(other -> sources[other] = with(sources[other], node, false));
    sources[node] = NONE;
    targets[node] = NONE;
    loops[node] = 0;
  }

  private static int[] with(int[] sorted, int value, boolean present) {
    int found = Arrays.binarySearch(sorted, value);
    int start = found < 0 ? -found - 1 : found;
    int end = start;
    while (start > 0 && sorted[start - 1] == value) {
      start--;
    }
    while (end < sorted.length && sorted[end] == value) {
      end++;
    }
    int kept = present ? 1 : 0;
    if (end - start == kept) {
      return sorted;
    }
    int[] changed = Arrays.copyOf(sorted, sorted.length - (end - start) + kept);
    Arrays.fill(changed, start, start + kept, value);
    System.arraycopy(sorted, end, changed, start + kept, sorted.length - end);
    return changed;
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
