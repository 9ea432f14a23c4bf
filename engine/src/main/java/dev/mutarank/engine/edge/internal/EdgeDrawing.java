package dev.mutarank.engine.edge.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.graph.internal.Drawing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Draws an edge with its ends side by side, their common neighbours between them, and their other
 * neighbours outside. The other edges have the colours of their labels.
 */
final class EdgeDrawing {
  private static final int MOST_COMMON = 6;
  private static final int MOST_OTHERS = 9;

  /** Labels are looked up for no more of a hub's edges than this. */
  private static final int MOST_LOOKED_AT = 200;

  private final EdgeGraph graph;
  private final EdgeGraph.Ends ends;
  private final UnaryOperator<String> labelOf;
  private final Map<Integer, Integer> places = new HashMap<>();
  private final List<Drawing.Dot> dots = new ArrayList<>();
  private final List<Drawing.Line> lines = new ArrayList<>();

  EdgeDrawing(EdgeGraph graph, EdgeGraph.Ends ends, UnaryOperator<String> labelOf) {
    this.graph = graph;
    this.ends = ends;
    this.labelOf = labelOf;
  }

  Drawing draw() {
    addDot(ends.source(), 0.3, 0.5);
    addDot(ends.target(), 0.7, 0.5);
    List<EdgeGraph.Triangle> triangles = graph.triangles(ends);
    for (int i = 0; i < Math.min(MOST_COMMON, triangles.size()); i++) {
      int row = i / 2 + 1;
      addDot(triangles.get(i).node(), 0.5, 0.5 + (i % 2 == 0 ? -row : row) / (double) MOST_COMMON);
      addLine(triangles.get(i).toSource());
      addLine(triangles.get(i).toTarget());
    }
    Set<Integer> common =
        triangles.stream().map(EdgeGraph.Triangle::node).collect(Collectors.toSet());
    addOthers(ends.source(), common, 0);
    addOthers(ends.target(), common, 1);
    boolean partial = lines.size() + graph.parallel(ends).count() < otherEdges();
    lines.add(new Drawing.Line(placeOf(ends.source()), placeOf(ends.target()), "", true));
    return new Drawing(
        "From %s (%s) to %s (%s), with %s%s"
            .formatted(
                name(ends.source()),
                Drawing.count(graph.otherEdges(ends.source(), ends), "other edge"),
                name(ends.target()),
                Drawing.count(graph.otherEdges(ends.target(), ends), "other edge"),
                Drawing.count(triangles.size(), "common neighbour"),
                partial ? "; some are shown" : ""),
        dots,
        lines);
  }

  private long otherEdges() {
    return IntStream.of(ends.source(), ends.target())
            .distinct()
            .map(end -> graph.otherEdges(end, ends))
            .sum()
        - (ends.source() == ends.target() ? 0 : graph.parallel(ends).count());
  }

  /** Labeled edges are preferred, and those of one label stand together. */
  private void addOthers(int end, Set<Integer> common, double x) {
    Set<Integer> taken = new HashSet<>(places.keySet());
    taken.addAll(common);
    List<Integer> shown =
        Arrays.stream(graph.edgesOf(end))
            .filter(edge -> taken.add(graph.otherEnd(edge, end)))
            .limit(MOST_LOOKED_AT)
            .boxed()
            .sorted(Comparator.comparing(edge -> label(edge).isEmpty()))
            .limit(MOST_OTHERS)
            .sorted(Comparator.comparing(this::label))
            .toList();
    for (int i = 0; i < shown.size(); i++) {
      addDot(
          graph.otherEnd(shown.get(i), end),
          x,
          0.5 + (i - (shown.size() - 1) / 2.0) / (MOST_OTHERS - 1));
      addLine(shown.get(i));
    }
  }

  private void addDot(int node, double x, double y) {
    if (places.putIfAbsent(node, dots.size()) == null) {
      String features =
          Drawing.describe(graph.nodes().features().get(node), graph.nodes().featureNames());
      dots.add(
          new Drawing.Dot(
              (float) x,
              (float) y,
              name(node),
              features.isEmpty() ? name(node) : name(node) + ": " + features,
              "",
              node == ends.source() || node == ends.target()));
    }
  }

  private void addLine(int edge) {
    lines.add(
        new Drawing.Line(
            placeOf(graph.source(edge)), placeOf(graph.target(edge)), label(edge), false));
  }

  private int placeOf(int node) {
    return requireNonNull(places.get(node));
  }

  private String label(int edge) {
    return labelOf.apply(graph.id(edge));
  }

  private String name(int node) {
    return graph.nodes().ids().get(node);
  }
}
