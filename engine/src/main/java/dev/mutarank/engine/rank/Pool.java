package dev.mutarank.engine.rank;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;

/**
 * The second opinion: a softmax of the weighted signals and the model's own log-probabilities.
 *
 * @param weights one per signal
 * @param unseenClasses classes without a reference label; the mutants know nothing of them, so they
 *     keep the model's probability
 * @param mutantWeight the weight of the opinion that the signals make together
 * @param sharpness the factor on the model's log-probabilities, under 1 if it is overconfident
 * @param trust per class, the part of {@code mutantWeight} that its labels have earned. Where it is
 *     empty, the signals and the model are simply added by their weights.
 */
public record Pool(
    double[] weights,
    double modelWeight,
    int[] unseenClasses,
    @JsonSetter(nulls = Nulls.AS_EMPTY) double mutantWeight,
    @JsonSetter(nulls = Nulls.AS_EMPTY) double sharpness,
    @JsonSetter(nulls = Nulls.AS_EMPTY) double[] trust) {

  /** A pool that simply adds the weighted signals and the weighted model. */
  public Pool(double[] weights, double modelWeight, int[] unseenClasses) {
    this(weights, modelWeight, unseenClasses, 0, 0, new double[0]);
  }

  /** The pool that only repeats the model. */
  static Pool modelAlone(int signals) {
    return new Pool(new double[signals], 1, new int[0]);
  }

  /** The probability of each class. {@code bare} says that the model gave only a class. */
  double[] opinion(double[][] signals, double[] model, boolean bare) {
    double[] logits = logits(SoftmaxFit.weightedSum(signals, weights, model.length), model, bare);
    double seenShare = 1;
    for (int unseen : unseenClasses) {
      logits[unseen] = Double.NEGATIVE_INFINITY;
      seenShare -= Math.exp(model[unseen]);
    }
    double[] opinion = SoftmaxFit.softmax(logits);
    for (int c = 0; c < opinion.length; c++) {
      opinion[c] *= Math.max(0, seenShare);
    }
    for (int unseen : unseenClasses) {
      opinion[unseen] = Math.exp(model[unseen]);
    }
    return opinion;
  }

  private double[] logits(double[] mutants, double[] model, boolean bare) {
    if (trust.length == 0) {
      return SoftmaxFit.weightedSum(
          new double[][] {mutants, model}, new double[] {1, modelWeight}, model.length);
    }
    return SoftmaxFit.weightedSum(
        new Blend(mutantWeight, sharpness, trust).sides(mutants, model, bare),
        new double[] {mutantWeight, modelWeight},
        model.length);
  }
}
