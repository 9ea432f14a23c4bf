package dev.mutarank.engine.rank;

/**
 * Makes the mutants' and the model's opinions of one input fit to be added. Each covers the other's
 * weak spot. The components are those of {@link Pool}.
 */
record Blend(double mutantWeight, double sharpness, double[] trust) {
  /** The mutants' opinion makes up at most this part of the model's probabilities. */
  private static final double MOST_BACKSTOP = 0.1;

  /** A bare class does not say how sure the model is, so the mutants fill in more. */
  private static final double BARE_BACKSTOP = 0.5;

  /**
   * Returns the mutants' side and the model's side, both as log-probabilities.
   *
   * <p>A little of the mutants' opinion is mixed into the model's. That hardly moves a doubtful
   * answer, but a model that claims to be certain can no longer outvote everything. In turn, the
   * mutants' side repeats the model's for a class of which they saw few labels.
   */
  double[][] sides(double[] mutantLogits, double[] model, boolean bare) {
    double backstop = bare ? BARE_BACKSTOP : Math.min(MOST_BACKSTOP, mutantWeight);
    double[] mutants = SoftmaxFit.softmax(mutantLogits);
    double[] tempered = SoftmaxFit.softmax(SoftmaxFit.scaled(model, sharpness));
    double[] mutantSide = new double[model.length];
    double[] modelSide = new double[model.length];
    for (int c = 0; c < model.length; c++) {
      modelSide[c] = log(tempered[c] + backstop * trust[c] * (mutants[c] - tempered[c]));
      mutantSide[c] = modelSide[c] + trust[c] * (log(mutants[c]) - modelSide[c]);
    }
    return new double[][] {mutantSide, modelSide};
  }

  private static double log(double probability) {
    return Math.log(Math.max(Double.MIN_NORMAL, probability));
  }
}
