package dev.mutarank.engine.rank;

/**
 * The second opinion: a softmax of the weighted signals and the model's own log-probabilities.
 *
 * @param weights one per signal
 * @param unseenClasses classes without a reference label; the mutants know nothing of them, so they
 *     keep the model's probability
 */
public record Pool(double[] weights, double modelWeight, int[] unseenClasses) {

  /** The pool that only repeats the model. */
  static Pool modelAlone(int signals) {
    return new Pool(new double[signals], 1, new int[0]);
  }

  /** The probability of each class. */
  double[] opinion(double[][] signals, double[] model) {
    double[] logits = SoftmaxFit.weightedSum(signals, weights, model.length);
    for (int c = 0; c < logits.length; c++) {
      logits[c] += modelWeight * model[c];
    }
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
}
