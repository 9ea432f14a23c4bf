package dev.mutarank.engine.novelty;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A Gaussian kernel density with Scott's bandwidth, as SciPy's gaussian_kde has it. */
final class Density {
  private final Whitening whitening;
  private final List<float[]> points;
  private final double squaredBandwidth;

  /** Too few points for a covariance of their own borrow {@code shared}. */
  Density(List<float[]> points, Whitening shared, double ridge) {
    int width = points.get(0).length;
    whitening =
        points.size() > 2 * width
            ? Whitening.fit(Vectors.residuals(points), points.size() - 1, ridge)
            : shared;
    this.points = points.stream().map(whitening::apply).toList();
    squaredBandwidth = Math.pow(points.size(), -2.0 / (width + 4));
  }

  /** Minus the density's logarithm. A point that is the vector itself is left out. */
  double surprise(float[] vector, IntPredicate isItself) {
    float[] white = whitening.apply(vector);
    double[] logs =
        IntStream.range(0, points.size())
            .filter(point -> points.size() == 1 || !isItself.test(point))
            .mapToDouble(
                point ->
                    -Vectors.squaredDistance(white, points.get(point)) / (2 * squaredBandwidth))
            .toArray();
    double largest = Arrays.stream(logs).max().orElse(0);
    double mean = Arrays.stream(logs).map(log -> Math.exp(log - largest)).average().orElse(1);
    return whitening.logVolume()
        + white.length / 2.0 * Math.log(2 * Math.PI * squaredBandwidth)
        - largest
        - Math.log(mean);
  }
}
