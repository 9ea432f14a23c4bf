package dev.mutarank.papers;

import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Tensor;
import java.util.BitSet;
import java.util.Locale;
import java.util.stream.IntStream;

/** The uncertainty thesis's three scores. Each runs from 0 to 1, and 1 is the most suspect. */
enum UncertaintyScore {
  CONFIDENCE("least confidence"),
  MARGIN("margin"),
  ENTROPY("entropy");

  private final String title;

  UncertaintyScore(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  /** Its part in the names of methods and features. */
  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The score of the model's own probabilities. */
  double of(Features features) {
    return switch (this) {
      case CONFIDENCE -> features.doubt();
      case MARGIN -> Uncertainty.margin(features);
      case ENTROPY -> Uncertainty.entropy(features);
    };
  }

  /**
   * All three scores of several networks' mean probabilities, in the order of the constants.
   *
   * @param logProbabilities of shape [members, classes]
   */
  static float[] ofMean(float[] logProbabilities, int classes) {
    int members = logProbabilities.length / classes;
    float[] mean =
        Tensor.vector(
                classes,
                c ->
                    IntStream.range(0, members)
                        .mapToDouble(member -> Math.exp(logProbabilities[member * classes + c]))
                        .average()
                        .orElseThrow())
            .data();
    Features asOneModel =
        new Features("", Outcome.largest(mean, 0, classes), mean, new BitSet(), new float[0], 0, 0);
    return Tensor.vector(values().length, i -> values()[i].of(asOneModel)).data();
  }
}
