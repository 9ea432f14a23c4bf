package dev.mutarank.relations;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The random-walk kernel: the summed likeness of all pairs of equally long walks, over both sorts
 * of edge.
 */
final class Walks {
  private static final int LONGEST = 10;

  private Walks() {}

  private record Step(int from, int to, double likeness) {}

  /** The sum for each length from 0 to 10. */
  static double[] sums(CodeGraph one, CodeGraph other) {
    int width = other.labels().size();
    double[] likeness =
        one.labels().stream()
            .flatMapToDouble(
                a -> other.labels().stream().mapToDouble(b -> CodeGraph.likeness(a, b)))
            .toArray();
    List<Step> steps = new ArrayList<>();
    addSteps(one.flow(), other.flow(), likeness, width, steps);
    addSteps(one.data(), other.data(), likeness, width, steps);
    double[] walks = new double[likeness.length];
    Arrays.fill(walks, 1);
    double[] sums = new double[LONGEST + 1];
    sums[0] = walks.length;
    for (int length = 1; length <= LONGEST; length++) {
      double[] longer = new double[walks.length];
      for (Step step : steps) {
        longer[step.from()] += step.likeness() * walks[step.to()];
        sums[length] += step.likeness() * walks[step.to()];
      }
      walks = longer;
    }
    return sums;
  }

  /**
   * Walks of length 0 count every pair of nodes whatever their labels, so {@code shortest} may
   * leave them out.
   */
  static double kernel(double[] sums, double decay, int shortest) {
    return IntStream.range(shortest, sums.length)
        .mapToDouble(length -> Math.pow(decay, length) * sums[length])
        .sum();
  }

  private static void addSteps(
      List<List<Integer>> one,
      List<List<Integer>> other,
      double[] likeness,
      int width,
      List<Step> steps) {
    for (List<Integer> a : one) {
      for (List<Integer> b : other) {
        int from = a.get(0) * width + b.get(0);
        int to = a.get(1) * width + b.get(1);
        if (likeness[from] * likeness[to] > 0) {
          steps.add(new Step(from, to, likeness[from] * likeness[to]));
        }
      }
    }
  }
}
