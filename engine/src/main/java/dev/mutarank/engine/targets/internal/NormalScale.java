package dev.mutarank.engine.targets.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * Maps labels to the scores that a normal distribution has at their ranks, and back. On that scale,
 * a few huge prices do not decide every fit. It runs straight between its knots, and beyond them.
 *
 * <p>A label that is common, as 0 often is, takes up a range of scores: from {@code starts} to
 * {@code ends}.
 */
record NormalScale(double[] labels, double[] scores, double[] starts, double[] ends) {
  private static final int KNOTS = 100;
  private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);

  /** The labels must not all be equal. */
  static NormalScale of(double[] given) {
    double[] sorted = Arrays.stream(given).sorted().toArray();
    double[] knots =
        IntStream.rangeClosed(0, KNOTS)
            .mapToDouble(knot -> sorted[(int) ((sorted.length - 1L) * knot / KNOTS)])
            .distinct()
            .toArray();
    return new NormalScale(
        knots, scores(knots, sorted, 0.5), scores(knots, sorted, 0), scores(knots, sorted, 1));
  }

  double score(double label) {
    return along(labels, scores, label);
  }

  double label(double score) {
    return along(scores, labels, score);
  }

  /** The score that parts the labels under this one from the rest. */
  double before(double label) {
    return edge(label, starts);
  }

  /** The score that parts the labels over this one from the rest. */
  double after(double label) {
    return edge(label, ends);
  }

  private double edge(double label, double[] atKnots) {
    // Adding zero turns a negative zero into a plain one.
    int found = Arrays.binarySearch(labels, label + 0.0);
    int next = -found - 1;
    if (found >= 0) {
      return atKnots[found];
    } else if (next == 0) {
      return starts[0] + score(label) - scores[0];
    } else if (next == labels.length) {
      return ends[next - 1] + score(label) - scores[next - 1];
    }
    return along(
        new double[] {labels[next - 1], labels[next]},
        new double[] {ends[next - 1], starts[next]},
        label);
  }

  /** Equal labels count as lower ones by the share {@code ofTies}. */
  private static double[] scores(double[] knots, double[] all, double ofTies) {
    return Arrays.stream(knots)
        .map(
            knot ->
                Arrays.stream(all)
                    .map(label -> label < knot ? 1 : label == knot ? ofTies : 0)
                    .sum())
        .map(rank -> NORMAL.inverseCumulativeProbability((rank + 0.1) / (all.length + 0.2)))
        .toArray();
  }

  private static double along(double[] from, double[] to, double value) {
    int found = Arrays.binarySearch(from, value);
    int left = Math.max(0, Math.min(from.length - 2, found >= 0 ? found : -found - 2));
    return to[left]
        + (value - from[left]) * (to[left + 1] - to[left]) / (from[left + 1] - from[left]);
  }
}
