package dev.mutarank.engine.targets.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * Maps labels to the scores that a normal distribution has at their ranks, and back. On that scale,
 * a few huge prices do not decide every fit. It runs straight between its knots, and beyond them.
 */
record NormalScale(double[] labels, double[] scores) {
  private static final int KNOTS = 100;

  /** The labels must not all be equal. */
  static NormalScale of(double[] given) {
    double[] sorted = Arrays.stream(given).sorted().toArray();
    double[] knots =
        IntStream.rangeClosed(0, KNOTS)
            .mapToDouble(knot -> sorted[(int) ((sorted.length - 1L) * knot / KNOTS)])
            .distinct()
            .toArray();
    NormalDistribution normal = new NormalDistribution(null, 0, 1);
    return new NormalScale(
        knots,
        Arrays.stream(knots)
            .map(
                knot ->
                    Arrays.stream(sorted)
                        .map(label -> (1 + Math.signum(knot - label)) / 2)
                        .average()
                        .orElseThrow())
            .map(normal::inverseCumulativeProbability)
            .toArray());
  }

  double score(double label) {
    return along(labels, scores, label);
  }

  double label(double score) {
    return along(scores, labels, score);
  }

  private static double along(double[] from, double[] to, double value) {
    int found = Arrays.binarySearch(from, value);
    int left = Math.max(0, Math.min(from.length - 2, found >= 0 ? found : -found - 2));
    return to[left]
        + (value - from[left]) * (to[left + 1] - to[left]) / (from[left + 1] - from[left]);
  }
}
