package dev.mutarank.papers;

import dev.mutarank.engine.rank.Trees;
import java.io.IOException;

/**
 * A fitted learner: an intercept, plus weighted features, plus trees. Each learner uses some of
 * them.
 *
 * @param logOdds whether that sum is the log-odds, and not the probability itself
 */
record BitModel(double intercept, double[] weights, Trees trees, boolean logOdds)
    implements MistakeModel {

  static BitModel ofTrees(double intercept, Trees trees, boolean logOdds) {
    return new BitModel(intercept, new double[0], trees, logOdds);
  }

  @Override
  public double probability(float[] features) {
    double sum = intercept + trees.sum(features);
    for (int i = 0; i < weights.length; i++) {
      sum += weights[i] * features[i];
    }
    return logOdds ? 1 / (1 + Math.exp(-sum)) : Math.max(0, Math.min(1, sum));
  }

  @Override
  public void check(int features) throws IOException {
    trees.checked(features);
    if (weights.length > features) {
      throw new IOException("it has more weights than there are features");
    }
  }
}
