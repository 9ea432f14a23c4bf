package dev.mutarank.papers.selection;

import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.papers.selection.Clustering.Point;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * A Gaussian mixture with diagonal covariances, by expectation-maximization. Probabilities sum to
 * one, so the full covariances of Commons Math's own fit would have no inverse.
 */
final class Mixture {
  private static final int ROUNDS = 10;
  private static final double LEAST_VARIANCE = 1e-4;

  private Mixture() {}

  private record Component(double logScale, double[] mean, double[] variance) {
    static Component of(List<Point> points, double[] shares) {
      double total = 1e-12 + Arrays.stream(shares).sum();
      double[] mean = new double[points.get(0).at().length];
      double[] variance = new double[mean.length];
      for (int p = 0; p < shares.length; p++) {
        for (int i = 0; i < mean.length; i++) {
          mean[i] += shares[p] * points.get(p).at()[i] / total;
          variance[i] += shares[p] * points.get(p).at()[i] * points.get(p).at()[i] / total;
        }
      }
      Arrays.setAll(variance, i -> LEAST_VARIANCE + Math.max(0, variance[i] - mean[i] * mean[i]));
      return new Component(
          Math.log(total) - Arrays.stream(variance).map(Math::log).sum() / 2, mean, variance);
    }

    double logDensity(Point point) {
      double sum = logScale;
      for (int i = 0; i < mean.length; i++) {
        sum -= (point.at()[i] - mean[i]) * (point.at()[i] - mean[i]) / (2 * variance[i]);
      }
      return sum;
    }
  }

  /** Starts from the given clusters, and puts each point in its likeliest component. */
  static List<List<Point>> fit(List<Point> points, Collection<List<Point>> start) {
    List<Component> components =
        start.stream()
            .map(
                members ->
                    Component.of(members, members.stream().mapToDouble(point -> 1).toArray()))
            .toList();
    for (int round = 0; round < ROUNDS; round++) {
      components = refit(points, components);
    }
    List<Component> fitted = components;
    return Clustering.assign(points, fitted.size(), (point, c) -> fitted.get(c).logDensity(point));
  }

  private static List<Component> refit(List<Point> points, List<Component> components) {
    double[][] shares = new double[components.size()][points.size()];
    double[] logs = new double[components.size()];
    for (int p = 0; p < points.size(); p++) {
      Point point = points.get(p);
      Arrays.setAll(logs, c -> components.get(c).logDensity(point));
      float[] logShares = Scores.logSoftmax(logs);
      for (int c = 0; c < logs.length; c++) {
        shares[c][p] = logs.length == 1 ? 1 : Math.exp(logShares[c]);
      }
    }
    return Arrays.stream(shares).map(own -> Component.of(points, own)).toList();
  }
}
