package dev.mutarank.engine.edge.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.internal.DealtLabel;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Deals the labels of edges over the parts. Where an undirected edge is listed in both directions,
 * both are labeled or neither is. Such twins must share a part, or a mutant would read one's label
 * off the other, which it never can for an edge without a label.
 */
final class EdgeFolds {
  private static final double CLEARLY_MORE = 0.2;
  private static final int FEWEST_PAIRS_PER_PART = 2;

  private EdgeFolds() {}

  static List<DealtLabel> deal(EdgeGraph graph, Map<String, Integer> labels, long seed) {
    Map<Long, List<String>> byPair =
        labels.keySet().stream()
            .collect(Collectors.groupingBy(id -> pairOf(graph, graph.number(id))));
    double ofLabeled =
        byPair.values().stream().mapToInt(List::size).filter(size -> size > 1).sum()
            / Math.max(1.0, labels.size());
    double ofOthers =
        IntStream.range(0, graph.size())
            .filter(edge -> !labels.containsKey(graph.id(edge)))
            .map(edge -> byPair.containsKey(pairOf(graph, edge)) ? 1 : 0)
            .average()
            .orElse(0);
    if (ofLabeled < ofOthers + CLEARLY_MORE
        || byPair.size() < FEWEST_PAIRS_PER_PART * EdgeRows.PARTS) {
      return DealtLabel.deal(labels, EdgeRows.PARTS, seed);
    }
    Map<String, List<String>> byFirst =
        byPair.values().stream().collect(Collectors.toMap(ids -> ids.get(0), ids -> ids));
    return DealtLabel.deal(
            byFirst.keySet().stream().collect(Collectors.toMap(id -> id, labels::get)),
            EdgeRows.PARTS,
            seed)
        .stream()
        .flatMap(
            first ->
                requireNonNull(byFirst.get(first.id())).stream()
                    .map(id -> new DealtLabel(id, requireNonNull(labels.get(id)), first.fold())))
        .toList();
  }

  private static long pairOf(EdgeGraph graph, int edge) {
    return (long) Math.min(graph.source(edge), graph.target(edge)) * graph.nodes().count()
        + Math.max(graph.source(edge), graph.target(edge));
  }
}
