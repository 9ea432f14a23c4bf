package dev.mutarank.engine.node;

import dev.mutarank.engine.graph.Edges;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * What the labels around a node say of each class. The node's own label is always left out, so a
 * reference node gets the same kind of signal as an unlabeled one.
 */
final class NearbyLabels {
  /** Labels one hop away, two hops away, and how well a class fits those one hop away. */
  static final int SIGNALS = 3;

  private final Edges edges;
  private final IntUnaryOperator labels;
  private final int classes;
  private final double[][] links;

  /** Per node, how many neighbours have each label. */
  private final Int2ObjectMap<int[]> counted = new Int2ObjectOpenHashMap<>();

  /** Takes undirected edges, each node's class or -1, and what {@link #links} gave. */
  NearbyLabels(Edges edges, IntUnaryOperator labels, double[][] links) {
    this.edges = edges;
    this.labels = labels;
    this.links = links;
    classes = links.length;
  }

  /** [class, class]: the edges between labeled nodes. */
  static double[][] links(Edges edges, int[] labels, int classes) {
    double[][] links = new double[classes][classes];
    edges.forEach(
        (from, to) -> {
          if (labels[from] >= 0 && labels[to] >= 0) {
            links[labels[to]][labels[from]]++;
          }
        });
    return links;
  }

  void edgesChanged(int node) {
    counted.remove(node);
  }

  /**
   * [signals, classes]. {@code inLinks} says whether {@link #links} counted the node's own label.
   */
  float[] of(int node, boolean inLinks) {
    int own = labels.applyAsInt(node);
    long[] twoHops = new long[classes];
    for (int neighbour : edges.sources(node)) {
      int[] counts = neighbours(neighbour);
      for (int c = 0; c < classes; c++) {
        twoHops[c] += counts[c] - (own == c ? 1 : 0);
      }
    }
    float[] signals = new float[SIGNALS * classes];
    for (int c = 0; c < classes; c++) {
      signals[c] = (float) Math.log1p(neighbours(node)[c]);
      signals[classes + c] = (float) Math.log1p((double) twoHops[c]);
      signals[2 * classes + c] = (float) compatibility(neighbours(node), inLinks ? own : -1, c);
    }
    return signals;
  }

  private int[] neighbours(int node) {
    return counted.computeIfAbsent(
        node,
        key -> {
          int[] counts = new int[classes];
          Arrays.stream(edges.sources(node))
              .map(labels)
              .filter(c -> c >= 0)
              .forEach(c -> counts[c]++);
          return counts;
        });
  }

  /**
   * The log-likelihood of the neighbours' labels if the node were of class {@code c}. It also holds
   * where unlike nodes link.
   */
  private double compatibility(int[] counts, int label, int c) {
    double total = 0;
    double likelihood = 0;
    int labeled = 0;
    for (int other = 0; other < classes; other++) {
      double own = (label == c ? counts[other] : 0) + (label == other ? counts[c] : 0);
      double smoothed = Math.max(0, links[c][other] - own) + 1;
      total += smoothed;
      likelihood += counts[other] == 0 ? 0 : counts[other] * Math.log(smoothed);
      labeled += counts[other];
    }
    return (likelihood - labeled * Math.log(total)) / Math.sqrt(Math.max(1, labeled));
  }
}
