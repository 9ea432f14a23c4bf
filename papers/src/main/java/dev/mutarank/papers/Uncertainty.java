package dev.mutarank.papers;

import dev.mutarank.engine.rank.Features;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Scores from the model's own probabilities, each scaled so that 1 is the most suspect. They work
 * from the classes other than the answer, whose probability may round to one.
 */
final class Uncertainty {
  private Uncertainty() {}

  static double deepGini(Features features) {
    double doubt = features.doubt();
    return doubt * (2 - doubt) - others(features).map(p -> p * p).sum();
  }

  static double margin(Features features) {
    return Math.min(1, features.doubt() + others(features).max().orElseThrow());
  }

  static double entropy(Features features) {
    double ofAnswer = -(1 - features.doubt()) * Math.log1p(-features.doubt());
    return Math.min(
        1,
        (ofAnswer + others(features).filter(p -> p > 0).map(p -> -p * Math.log(p)).sum())
            / Math.log(features.probabilities().length));
  }

  /** The model's likeliest class after its answer. */
  static int runnerUp(Features features) {
    return IntStream.range(0, features.probabilities().length)
        .filter(c -> c != features.answer())
        .reduce(
            (best, c) -> features.probabilities()[c] > features.probabilities()[best] ? c : best)
        .orElseThrow();
  }

  private static DoubleStream others(Features features) {
    return IntStream.range(0, features.probabilities().length)
        .filter(c -> c != features.answer())
        .mapToDouble(c -> features.probabilities()[c]);
  }
}
