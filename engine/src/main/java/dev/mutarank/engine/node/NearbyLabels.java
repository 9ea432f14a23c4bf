package dev.mutarank.engine.node;

import dev.mutarank.engine.graph.Edges;

/**
 * What the labels around a node say of each class. The node's own label is always left out, so a
 * reference node gets the same kind of signal as an unlabeled one.
 */
final class NearbyLabels {
  /** Labels one hop away, two hops away, and how well a class fits those one hop away. */
  static final int SIGNALS = 3;

  private final Edges edges;
  private final int[] labels;
  private final int classes;

  /** [node, class]: the node's neighbours with that label. */
  private final int[][] neighbours;

  /** [class, class]: the edges between labeled nodes. */
  private final double[][] links;

  /** Takes undirected edges, and per node its class or -1. */
  NearbyLabels(Edges edges, int[] labels, int classes) {
    this.edges = edges;
    this.labels = labels;
    this.classes = classes;
    neighbours = new int[labels.length][classes];
    links = new double[classes][classes];
    edges.forEach(
        (from, to) -> {
          if (labels[from] >= 0) {
            neighbours[to][labels[from]]++;
            if (labels[to] >= 0) {
              links[labels[to]][labels[from]]++;
            }
          }
        });
  }

  /** [signals, classes]. */
  float[] of(int node) {
    float[] signals = new float[SIGNALS * classes];
    int[] around = edges.sources(node);
    for (int c = 0; c < classes; c++) {
      long twoHops = labels[node] == c ? -around.length : 0;
      for (int neighbour : around) {
        twoHops += neighbours[neighbour][c];
      }
      signals[c] = (float) Math.log1p(neighbours[node][c]);
      signals[classes + c] = (float) Math.log1p((double) twoHops);
      signals[2 * classes + c] = (float) compatibility(node, c);
    }
    return signals;
  }

  /**
   * The log-likelihood of the neighbours' labels if the node were of class {@code c}. It also holds
   * where unlike nodes link.
   */
  private double compatibility(int node, int c) {
    int[] counts = neighbours[node];
    double total = 0;
    double likelihood = 0;
    int labeled = 0;
    for (int other = 0; other < classes; other++) {
      double own =
          (labels[node] == c ? counts[other] : 0) + (labels[node] == other ? counts[c] : 0);
      double smoothed = links[c][other] - own + 1;
      total += smoothed;
      likelihood += counts[other] == 0 ? 0 : counts[other] * Math.log(smoothed);
      labeled += counts[other];
    }
    return (likelihood - labeled * Math.log(total)) / Math.sqrt(Math.max(1, labeled));
  }
}
