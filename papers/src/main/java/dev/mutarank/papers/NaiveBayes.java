package dev.mutarank.papers;

import dev.mutarank.engine.rank.Rows;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/** Gaussian naive Bayes, as scikit-learn fits it by default. */
record NaiveBayes(Gaussians wrong, Gaussians right) implements MistakeModel {
  /** Every variance grows by this share of the largest, so that none is zero. */
  private static final double SMOOTHING = 1e-9;

  /** One outcome's number of rows, and each feature's mean and variance among them. */
  record Gaussians(int rows, double[] means, double[] variances) {
    static Gaussians of(Rows rows, double addedVariance) {
      Gaussians fitted =
          new Gaussians(rows.size(), new double[rows.width()], new double[rows.width()]);
      for (int i = 0; i < rows.width(); i++) {
        int column = i;
        double[] values = rows.features().stream().mapToDouble(row -> row[column]).toArray();
        fitted.means[i] = StatUtils.mean(values);
        fitted.variances[i] = StatUtils.populationVariance(values) + addedVariance;
      }
      return fitted;
    }

    /** The log of the outcome's joint density with the features, less a constant. */
    double logDensity(float[] features) {
      return Math.log(rows)
          - IntStream.range(0, means.length)
                  .mapToDouble(
                      i ->
                          Math.log(variances[i])
                              + Math.pow(features[i] - means[i], 2) / variances[i])
                  .sum()
              / 2;
    }

    boolean fits(int features) {
      return rows > 0
          && means.length == features
          && variances.length == features
          && Arrays.stream(variances).allMatch(variance -> variance > 0);
    }
  }

  /** The rows hold both outcomes. */
  static NaiveBayes fit(Rows rows) {
    double largest = StatUtils.max(Gaussians.of(rows, 0).variances());
    double added = SMOOTHING * (largest > 0 ? largest : 1);
    return new NaiveBayes(
        Gaussians.of(rows.keep(row -> rows.targets()[row]), added),
        Gaussians.of(rows.keep(row -> !rows.targets()[row]), added));
  }

  @Override
  public double probability(float[] features) {
    return 1 / (1 + Math.exp(right.logDensity(features) - wrong.logDensity(features)));
  }

  @Override
  public void check(int features) throws IOException {
    if (!wrong.fits(features) || !right.fits(features)) {
      throw new IOException("it lacks a mean or a variance for some feature");
    }
  }
}
