package dev.mutarank.papers;

import dev.mutarank.engine.rank.Features;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Scores from the model's own probabilities, each scaled so that 1 is the most suspect. */
final class Uncertainty {
  private Uncertainty() {}

  static double deepGini(Features features) {
    return Math.max(0, 1 - probabilities(features).map(p -> p * p).sum());
  }

  static double margin(Features features) {
    double[] ascending = probabilities(features).sorted().toArray();
    return 1 - (ascending[ascending.length - 1] - ascending[ascending.length - 2]);
  }

  static double entropy(Features features) {
    return Math.min(
        1,
        probabilities(features).filter(p -> p > 0).map(p -> -p * Math.log(p)).sum()
            / Math.log(features.probabilities().length));
  }

  private static DoubleStream probabilities(Features features) {
    return IntStream.range(0, features.probabilities().length)
        .mapToDouble(c -> features.probabilities()[c]);
  }
}
