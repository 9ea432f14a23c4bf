package dev.mutarank.engine.edge.internal;

import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * What some of a graph's labels say about the edges around them. It speaks of a few tracked classes
 * only, which bounds its size. Thread-safe.
 */
final class LabelShares {
  /** A share starts from the class's overall share, as if from this many labels. */
  private static final float PRIOR_LABELS = 2;

  private static final int SWEEPS = 4;

  private final EdgeGraph graph;
  private final IntUnaryOperator labelOf;
  private final List<Tally> tallies;

  /** Per node, how many labeled edges leave it and enter it. */
  private final int[] leaving;

  private final int[] entering;

  /** {@code labelOf} gives an edge's class, or -1 if it has no label or that must not be seen. */
  LabelShares(EdgeGraph graph, IntUnaryOperator labelOf, List<Integer> tracked) {
    this.graph = graph;
    this.labelOf = labelOf;
    int[] seen = IntStream.range(0, graph.size()).filter(e -> labelOf.applyAsInt(e) >= 0).toArray();
    leaving = new int[graph.nodes().count()];
    entering = new int[leaving.length];
    for (int edge : seen) {
      leaving[graph.source(edge)]++;
      entering[graph.target(edge)]++;
    }
    tallies = tracked.stream().map(label -> new Tally(label, seen)).toList();
  }

  /** The numbers of an edge whose own label is not among those seen. */
  float[] of(EdgeGraph.Ends ends, List<EdgeGraph.Triangle> triangles) {
    FloatArrayList numbers = new FloatArrayList();
    int[] parallel = graph.parallel(ends).toArray();
    int[] toSource = triangles.stream().mapToInt(EdgeGraph.Triangle::toSource).toArray();
    int[] toTarget = triangles.stream().mapToInt(EdgeGraph.Triangle::toTarget).toArray();
    for (Tally tally : tallies) {
      numbers.add(tally.leaning[ends.source()] + tally.leaning[ends.target()]);
      tally.addEnd(ends.source(), numbers);
      tally.addEnd(ends.target(), numbers);
      numbers.add(tally.shareAmong(toSource));
      numbers.add(tally.shareAmong(toTarget));
      numbers.add(tally.shareAmong(parallel));
      numbers.add(tally.split(triangles));
    }
    return numbers.toFloatArray();
  }

  /** The counts of one class. */
  private final class Tally {
    private final int label;
    private final float overall;
    private final int[] out = new int[leaving.length];
    private final int[] in = new int[leaving.length];

    /**
     * Per node, how much likelier it makes the class, once the leanings of its partners are taken
     * out. A node that only meets harsh partners is then not blamed for them.
     */
    private final float[] leaning = new float[leaving.length];

    /** Per node, the mean leaning of all its partners, with or without a label between them. */
    private final float[] company = new float[leaving.length];

    Tally(int label, int[] seen) {
      this.label = label;
      for (int edge : seen) {
        out[graph.source(edge)] += hit(edge);
        in[graph.target(edge)] += hit(edge);
      }
      overall = (Arrays.stream(out).sum() + 0.5f) / (seen.length + 1);
      for (int step = 0; step < SWEEPS * leaning.length; step++) {
        refitLeaning(step % leaning.length);
      }
      for (int node = 0; node < company.length; node++) {
        for (int edge : graph.edgesOf(node)) {
          company[node] += leaning[graph.otherEnd(edge, node)] / (graph.edgesOf(node).length + 1f);
        }
      }
    }

    private void refitLeaning(int node) {
      float unexplained = 0;
      for (int edge : graph.edgesOf(node)) {
        if (labelOf.applyAsInt(edge) >= 0) {
          unexplained += hit(edge) - overall - leaning[graph.otherEnd(edge, node)];
        }
      }
      leaning[node] = unexplained / (leaving[node] + entering[node] + PRIOR_LABELS);
    }

    private void addEnd(int node, FloatArrayList numbers) {
      numbers.add(share(out[node] + in[node], leaving[node] + entering[node]));
      numbers.add(share(out[node], leaving[node]));
      numbers.add(share(in[node], entering[node]));
      numbers.add(leaning[node]);
      numbers.add(company[node]);
    }

    private float shareAmong(int[] edges) {
      int[] seen = Arrays.stream(edges).filter(edge -> labelOf.applyAsInt(edge) >= 0).toArray();
      return share(Arrays.stream(seen).map(this::hit).sum(), seen.length);
    }

    /** The share of labeled triangles in which just one of the two other edges has the class. */
    private float split(List<EdgeGraph.Triangle> triangles) {
      int[] hits =
          triangles.stream()
              .filter(
                  one ->
                      labelOf.applyAsInt(one.toSource()) >= 0
                          && labelOf.applyAsInt(one.toTarget()) >= 0)
              .mapToInt(one -> hit(one.toSource()) ^ hit(one.toTarget()))
              .toArray();
      return (Arrays.stream(hits).sum() + PRIOR_LABELS * 2 * overall * (1 - overall))
          / (hits.length + PRIOR_LABELS);
    }

    private int hit(int edge) {
      return labelOf.applyAsInt(edge) == label ? 1 : 0;
    }

    private float share(int hits, int labels) {
      return (hits + PRIOR_LABELS * overall) / (labels + PRIOR_LABELS);
    }
  }
}
