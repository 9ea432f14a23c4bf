package dev.mutarank.relations;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The operations that a function's result is computed from, without its guards, loop counters and
 * variables. Relations depend on these, while most of a graph is the libraries' habits.
 */
final class ResultSlice {
  private static final int LONGEST = 3;
  private static final Set<String> MOVES = Set.of("assign", Operations.RETURN);

  /** What went into an index or a length is not followed. */
  private static final Set<String> LEAVES = Set.of("element", "length", "step");

  private final CodeGraph graph;
  private final Map<Integer, Set<Integer>> operands = new TreeMap<>();

  private ResultSlice(CodeGraph graph) {
    this.graph = graph;
    graph.reversed().after(1).forEach(this::include);
  }

  /** Which chains of up to three operations the slice has. */
  static NodePaths chains(CodeGraph graph) {
    ResultSlice slice = new ResultSlice(graph);
    return new NodePaths(
        slice.operands.keySet().stream()
            .flatMap(node -> slice.chainsTo(node, LONGEST))
            .distinct()
            .collect(Collectors.toMap(chain -> chain, chain -> 1L)));
  }

  private Stream<String> chainsTo(int node, int length) {
    String label = graph.labels().get(node);
    return Stream.concat(
        Stream.of(label),
        operands.getOrDefault(node, Set.of()).stream()
            .filter(any -> length > 1)
            .flatMap(operand -> chainsTo(operand, length - 1))
            .map(chain -> chain + " " + label));
  }

  private void include(int node) {
    if (!operands.containsKey(node)) {
      Set<Integer> own = new TreeSet<>();
      if (!LEAVES.contains(graph.labels().get(node))) {
        collect(node, own);
        own.removeIf(other -> MOVES.contains(graph.labels().get(other)));
      }
      operands.put(node, own);
      own.forEach(this::include);
    }
  }

  private void collect(int node, Set<Integer> found) {
    for (List<Integer> edge : graph.data()) {
      if (edge.get(1) == node
          && found.add(edge.get(0))
          && MOVES.contains(graph.labels().get(edge.get(0)))) {
        collect(edge.get(0), found);
      }
    }
  }
}
