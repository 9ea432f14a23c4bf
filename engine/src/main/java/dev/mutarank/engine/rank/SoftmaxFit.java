package dev.mutarank.engine.rank;

import java.util.List;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;

/**
 * Fits one weight per signal, shared by all classes, so that the softmax of the weighted sum
 * predicts the targets. The problem is convex and tiny, so Newton's method solves it.
 *
 * @param signals per row, per signal, per class
 * @param targets per row, a distribution over classes
 * @param prior the weights that the ridge pulls toward
 */
record SoftmaxFit(List<double[][]> signals, List<double[]> targets, double[] prior, double ridge) {
  private static final int MOST_STEPS = 50;
  private static final double SMALLEST_STEP = 1e-6;

  static double[] weightedSum(double[][] signals, double[] weights, int classes) {
    double[] sum = new double[classes];
    for (int signal = 0; signal < weights.length; signal++) {
      for (int c = 0; c < classes; c++) {
        sum[c] += weights[signal] * signals[signal][c];
      }
    }
    return sum;
  }

  static double[] scaled(double[] logits, double factor) {
    return weightedSum(new double[][] {logits}, new double[] {factor}, logits.length);
  }

  static double[] softmax(double[] logits) {
    double largest = Double.NEGATIVE_INFINITY;
    for (double logit : logits) {
      largest = Math.max(largest, logit);
    }
    double[] shares = new double[logits.length];
    double total = 0;
    for (int c = 0; c < logits.length; c++) {
      shares[c] = Math.exp(logits[c] - largest);
      total += shares[c];
    }
    for (int c = 0; c < logits.length; c++) {
      shares[c] /= total;
    }
    return shares;
  }

  double[] solve() {
    ArrayRealVector weights = new ArrayRealVector(prior);
    for (int i = 0; i < MOST_STEPS && prior.length > 0; i++) {
      ArrayRealVector step = newtonStep(weights.toArray());
      double before = loss(weights.toArray());
      while (step.getNorm() > SMALLEST_STEP && loss(weights.subtract(step).toArray()) > before) {
        step.mapMultiplyToSelf(0.5);
      }
      if (step.getNorm() <= SMALLEST_STEP) {
        break;
      }
      weights = weights.subtract(step);
    }
    return weights.toArray();
  }

  private double loss(double[] weights) {
    double distance = new ArrayRealVector(weights).getDistance(new ArrayRealVector(prior));
    return logLoss(weights) + ridge / 2 * distance * distance;
  }

  /** The sum over all rows, without the ridge. */
  double logLoss(double[] weights) {
    double loss = 0;
    for (int row = 0; row < signals.size(); row++) {
      double[] target = targets.get(row);
      double[] predicted = softmax(weightedSum(signals.get(row), weights, target.length));
      for (int c = 0; c < target.length; c++) {
        loss -= target[c] * Math.log(Math.max(predicted[c], Double.MIN_NORMAL));
      }
    }
    return loss;
  }

  private ArrayRealVector newtonStep(double[] weights) {
    int size = weights.length;
    double[] gradient = new double[size];
    double[][] hessian = new double[size][size];
    for (int a = 0; a < size; a++) {
      gradient[a] = ridge * (weights[a] - prior[a]);
      hessian[a][a] = ridge;
    }
    for (int row = 0; row < signals.size(); row++) {
      addRow(signals.get(row), targets.get(row), weights, gradient, hessian);
    }
    return new ArrayRealVector(
        new LUDecomposition(new Array2DRowRealMatrix(hessian))
            .getSolver()
            .solve(new ArrayRealVector(gradient)));
  }

  private static void addRow(
      double[][] signals,
      double[] target,
      double[] weights,
      double[] gradient,
      double[][] hessian) {
    double[] predicted = softmax(weightedSum(signals, weights, target.length));
    double[] mean = new double[weights.length];
    for (int a = 0; a < weights.length; a++) {
      for (int c = 0; c < target.length; c++) {
        mean[a] += predicted[c] * signals[a][c];
        gradient[a] += (predicted[c] - target[c]) * signals[a][c];
      }
    }
    for (int a = 0; a < weights.length; a++) {
      for (int b = 0; b < weights.length; b++) {
        for (int c = 0; c < target.length; c++) {
          hessian[a][b] += predicted[c] * (signals[a][c] - mean[a]) * (signals[b][c] - mean[b]);
        }
      }
    }
  }
}
