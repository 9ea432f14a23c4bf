package dev.mutarank.engine.rank;

import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;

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
 * @param noClass what the model answered if that is none of the classes; {@code answer} then means
 *     nothing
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
    double time,
    String noClass) {
  /** Stands for any answer that is no class, where its text is unknown or must not count. */
  public static final String NO_CLASS = "(no class)";

  static final int SPARED = -1;

  /** With an answer that is a class. */
  public Features(
      String id,
      int answer,
      float[] probabilities,
      BitSet kills,
      float[] values,
      int rival,
      int rivalVotes,
      float[] vector,
      double time) {
    this(id, answer, probabilities, kills, values, rival, rivalVotes, vector, time, "");
  }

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
        id,
        answer,
        probabilities,
        kills,
        values,
        rival,
        rivalVotes,
        inputVector,
        inputTime,
        noClass);
  }

  /** The same with the text of an answer that is no class, or with none. */
  public Features answering(String text) {
    return text.equals(noClass)
        ? this
        : new Features(
            id, answer, probabilities, kills, values, rival, rivalVotes, vector, time, text);
  }

  /** Whether the answer is none of the classes, and so is certainly wrong. */
  public boolean isNoClass() {
    return !noClass.isEmpty();
  }

  /** The answer in words. */
  public String predicted(List<String> classes) {
    return isNoClass() ? noClass : classes.get(answer);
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
    DoubleSummaryStatistics others = new DoubleSummaryStatistics();
    for (int c = 0; c < probabilities.length; c++) {
      if (c != answer) {
        others.accept(probabilities[c]);
      }
    }
    return isNoClass() ? 1 : Math.min(1, others.getSum());
  }

  /** The mutants' and the model's pooled probability of a mistake. It is above 0. */
  public double pooled() {
    return Math.max(Float.MIN_NORMAL, values[Featurizer.POOLED]);
  }

  /** The rival's part of the pooled probability of all other classes. */
  public double rivalShare() {
    return Math.min(1, values[Featurizer.RIVAL] / pooled());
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
