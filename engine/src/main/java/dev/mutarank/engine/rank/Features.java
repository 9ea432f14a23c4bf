package dev.mutarank.engine.rank;

import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Everything that a ranker may know of one input.
 *
 * @param answer the class that the model gave
 * @param probabilities the model's own, per class
 * @param kills per mutant, in layout order, whether it disagrees with the answer
 * @param values the named features, in the order of {@link Featurizer#names}
 * @param rival the likeliest class other than the answer
 * @param rivalVotes how many model mutants predict the rival; -1 where a first pass ran none
 * @param vector the input as live mutants read it; empty where it is not known
 * @param time when the input happened or arrived, in any unit; NaN counts as now
 */
public record Features(
    String id,
    int answer,
    float[] probabilities,
    BitSet kills,
    float[] values,
    int rival,
    int rivalVotes,
    float[] vector,
    double time) {
  static final int SPARED = -1;

  /** Features that live mutants know nothing of. */
  public Features(
      String id,
      int answer,
      float[] probabilities,
      BitSet kills,
      float[] values,
      int rival,
      int rivalVotes) {
    this(id, answer, probabilities, kills, values, rival, rivalVotes, new float[0], Double.NaN);
  }

  /** The same with what live mutants read. */
  public Features with(float[] inputVector, double inputTime) {
    return new Features(
        id, answer, probabilities, kills, values, rival, rivalVotes, inputVector, inputTime);
  }

  /** How many of {@code mutants} disagree with the answer. */
  public int killsAmong(BitSet mutants) {
    BitSet both = (BitSet) kills.clone();
    both.and(mutants);
    return both.cardinality();
  }

  /**
   * The model's probability of any other class. Unlike {@code 1 - p}, it keeps its digits where the
   * model is very sure.
   */
  public double doubt() {
    return Math.min(
        1,
        IntStream.range(0, probabilities.length)
            .filter(c -> c != answer)
            .mapToDouble(c -> probabilities[c])
            .sum());
  }

  /** Whether probabilities say nothing, as when only a class was logged. */
  static boolean allEqual(float[] probabilities) {
    int equal = 1;
    while (equal < probabilities.length && probabilities[equal] == probabilities[0]) {
      equal++;
    }
    return equal == probabilities.length;
  }
}
