package dev.mutarank.engine.novelty;

import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.CholeskyDecomposition;

/**
 * Turns vectors so that plain distances between them are Mahalanobis distances.
 *
 * @param lower the covariance's Cholesky factor, row after row up to the diagonal
 */
public record Whitening(float[] lower) {
  /**
   * Fits the covariance of vectors from which their means are already taken.
   *
   * @param degrees what their summed squares are divided by
   * @param ridge the share of its mean variance that is added to each variance
   */
  public static Whitening fit(List<double[]> residuals, int degrees, double ridge) {
    int width = residuals.get(0).length;
    double[][] covariance = new double[width][width];
    for (double[] residual : residuals) {
      for (int a = 0; a < width; a++) {
        double[] row = covariance[a];
        double share = residual[a] / Math.max(1, degrees);
        for (int b = 0; b <= a; b++) {
          row[b] += share * residual[b];
        }
      }
    }
    double added =
        ridge
            * IntStream.range(0, width).mapToDouble(a -> covariance[a][a]).average().orElseThrow();
    for (int a = 0; a < width; a++) {
      covariance[a][a] += added > 1e-20 ? added : 1;
      for (int b = 0; b < a; b++) {
        covariance[b][a] = covariance[a][b];
      }
    }
    double[][] factor =
        new CholeskyDecomposition(new Array2DRowRealMatrix(covariance, false), 1e-9, 0)
            .getL()
            .getData();
    FloatArrayList lower = new FloatArrayList();
    IntStream.range(0, width)
        .forEach(
            a -> Arrays.stream(factor[a], 0, a + 1).forEach(value -> lower.add((float) value)));
    return new Whitening(lower.toFloatArray());
  }

  public float[] apply(float[] vector) {
    float[] white = new float[vector.length];
    for (int a = 0, start = 0; a < white.length; start += ++a) {
      double rest = vector[a];
      for (int b = 0; b < a; b++) {
        rest -= lower[start + b] * white[b];
      }
      white[a] = (float) (rest / lower[start + a]);
    }
    return white;
  }

  /** Half the logarithm of the covariance's determinant. */
  double logVolume() {
    double sum = 0;
    for (int a = 0, start = 0; start < lower.length; start += ++a) {
      sum += Math.log(lower[start + a]);
    }
    return sum;
  }
}
