package dev.mutarank.engine.targets.internal;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** A few weights whose sum predicts a number, or the log-odds of a 1. Newton's method fits them. */
final class Glm {
  private static final int LOGISTIC_STEPS = 20;

  /** Keeps the steps short where predictions are extreme. */
  private static final double LEAST_CURVATURE = 0.01;

  private final List<double[]> rows = new ArrayList<>();
  private final DoubleArrayList targets = new DoubleArrayList();

  void add(double[] row, double target) {
    rows.add(row);
    targets.add(target);
  }

  /** Least squares, with a {@code ridge} that pulls toward the {@code prior}. */
  double[] linear(double[] prior, double ridge) {
    return step(prior, prior, ridge, false);
  }

  double[] logistic(double[] prior, double ridge) {
    double[] weights = prior;
    for (int step = 0; step < LOGISTIC_STEPS; step++) {
      weights = step(weights, prior, ridge, true);
    }
    return weights;
  }

  static double sum(double[] weights, double[] row) {
    double sum = 0;
    for (int i = 0; i < weights.length; i++) {
      sum += weights[i] * row[i];
    }
    return sum;
  }

  static double probability(double logOdds) {
    return 1 / (1 + Math.exp(-logOdds));
  }

  /** The weights that average so many signals, after a constant. */
  static double[] average(int signals) {
    return IntStream.rangeClosed(0, signals).mapToDouble(i -> i == 0 ? 0 : 1.0 / signals).toArray();
  }

  private double[] step(double[] from, double[] prior, double ridge, boolean logistic) {
    RealVector weights = new ArrayRealVector(from);
    RealVector gradient = weights.subtract(new ArrayRealVector(prior)).mapMultiply(ridge);
    RealMatrix hessian = MatrixUtils.createRealIdentityMatrix(from.length).scalarMultiply(ridge);
    for (int i = 0; i < rows.size(); i++) {
      double[] row = rows.get(i);
      double guess = logistic ? probability(sum(from, row)) : sum(from, row);
      double curvature = logistic ? Math.max(LEAST_CURVATURE, guess * (1 - guess)) : 1;
      for (int a = 0; a < row.length; a++) {
        gradient.addToEntry(a, (guess - targets.getDouble(i)) * row[a]);
        for (int b = 0; b < row.length; b++) {
          hessian.addToEntry(a, b, curvature * row[a] * row[b]);
        }
      }
    }
    return weights.subtract(new LUDecomposition(hessian).getSolver().solve(gradient)).toArray();
  }
}
