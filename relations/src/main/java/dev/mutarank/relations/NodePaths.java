package dev.mutarank.relations;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The authors' earlier features: each node's operation and degrees, and the shortest paths from the
 * start to it and from it to the exit.
 */
record NodePaths(Map<String, Long> counts) {
  static NodePaths of(CodeGraph graph) {
    CodeGraph reversed = graph.reversed();
    Stream<String> nodes =
        IntStream.range(0, graph.labels().size())
            .mapToObj(
                node ->
                    graph.labels().get(node)
                        + "/"
                        + reversed.after(node).size()
                        + "/"
                        + graph.after(node).size());
    return new NodePaths(
        Stream.of(nodes, paths(graph, 0), paths(reversed, 1))
            .flatMap(part -> part)
            .collect(Collectors.groupingBy(feature -> feature, Collectors.counting())));
  }

  double kernel(NodePaths other) {
    return counts.entrySet().stream()
        .mapToDouble(count -> count.getValue() * other.counts.getOrDefault(count.getKey(), 0L))
        .sum();
  }

  private static Stream<String> paths(CodeGraph graph, int start) {
    Map<Integer, String> paths = new HashMap<>(Map.of(start, graph.labels().get(start)));
    for (Deque<Integer> open = new ArrayDeque<>(List.of(start)); !open.isEmpty(); ) {
      int node = open.removeFirst();
      graph.after(node).stream()
          .filter(
              next ->
                  paths.putIfAbsent(next, paths.get(node) + " " + graph.labels().get(next)) == null)
          .forEach(open::addLast);
    }
    return paths.values().stream();
  }
}
