package dev.mutarank.relations;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The graphlet kernel's view of a graph: its connected induced subgraphs of 3 to 5 nodes, on the
 * control-flow edges.
 *
 * @param byShape per canonical shape and sequence of groups, the labels under every isomorphism to
 *     it
 */
record Graphlets(Map<String, List<Placed>> byShape) {
  private static final int SMALLEST = 3;
  private static final int LARGEST = 5;

  /** One subgraph's labels, in each order that gives its canonical form. */
  record Placed(List<List<String>> orders) {}

  static Graphlets of(CodeGraph graph) {
    Set<List<Integer>> edges = Set.copyOf(graph.flow());
    Map<Integer, Set<Integer>> neighbours = new HashMap<>();
    Stream.concat(graph.flow().stream(), graph.reversed().flow().stream())
        .forEach(
            edge ->
                neighbours.computeIfAbsent(edge.get(0), node -> new HashSet<>()).add(edge.get(1)));
    Map<String, List<Placed>> byShape = new HashMap<>();
    Set<List<Integer>> sets =
        neighbours.keySet().stream().map(List::of).collect(Collectors.toSet());
    for (int size = 2; size <= LARGEST; size++) {
      sets = grown(sets, neighbours);
      for (List<Integer> nodes : size < SMALLEST ? Set.<List<Integer>>of() : sets) {
        Map.Entry<String, List<List<Integer>>> canonical =
            orders(nodes)
                .collect(
                    Collectors.groupingBy(
                        order -> shape(order, graph, edges), TreeMap::new, Collectors.toList()))
                .firstEntry();
        List<List<String>> labels =
            canonical.getValue().stream()
                .map(order -> order.stream().map(graph.labels()::get).toList())
                .toList();
        byShape
            .computeIfAbsent(canonical.getKey(), shape -> new ArrayList<>())
            .add(new Placed(labels));
      }
    }
    return new Graphlets(byShape);
  }

  /**
   * Sums over every isomorphism of every pair. Those that match nodes of different groups count
   * nothing, and are never met.
   */
  double kernel(Graphlets other) {
    return byShape.entrySet().stream()
        .mapToDouble(
            shape ->
                other.byShape.getOrDefault(shape.getKey(), List.of()).stream()
                    .flatMap(theirs -> theirs.orders().stream())
                    .mapToDouble(
                        order ->
                            shape.getValue().stream()
                                .mapToDouble(ours -> likeness(ours.orders().get(0), order))
                                .sum())
                    .sum())
        .sum();
  }

  private static double likeness(List<String> one, List<String> other) {
    return IntStream.range(0, one.size())
        .mapToDouble(i -> CodeGraph.likeness(one.get(i), other.get(i)))
        .reduce(1, (a, b) -> a * b);
  }

  private static Set<List<Integer>> grown(
      Set<List<Integer>> sets, Map<Integer, Set<Integer>> neighbours) {
    return sets.stream()
        .flatMap(
            nodes ->
                nodes.stream()
                    .flatMap(node -> neighbours.getOrDefault(node, Set.of()).stream())
                    .filter(added -> !nodes.contains(added))
                    .map(
                        added -> Stream.concat(nodes.stream(), Stream.of(added)).sorted().toList()))
        .collect(Collectors.toSet());
  }

  private static Stream<List<Integer>> orders(List<Integer> nodes) {
    return nodes.size() == 1
        ? Stream.of(nodes)
        : nodes.stream()
            .flatMap(
                first ->
                    orders(nodes.stream().filter(node -> !node.equals(first)).toList())
                        .map(rest -> Stream.concat(Stream.of(first), rest.stream()).toList()));
  }

  private static String shape(List<Integer> order, CodeGraph graph, Set<List<Integer>> edges) {
    StringBuilder shape = new StringBuilder();
    for (int from : order) {
      shape.append(CodeGraph.group(graph.labels().get(from)));
      order.forEach(to -> shape.append(edges.contains(List.of(from, to)) ? '1' : '0'));
    }
    return shape.toString();
  }
}
