package dev.mutarank.engine.novelty;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * Distances to each class's mean, under one covariance that all classes share.
 *
 * @param means already whitened
 */
public record Mahalanobis(Whitening whitening, List<float[]> means) {
  /** {@code ridge} is as for {@link Whitening#fit}. */
  public static Mahalanobis fit(List<float[]> vectors, int[] labels, double ridge) {
    Collection<List<float[]>> classes = Vectors.byClass(vectors, labels).values();
    Whitening whitening =
        Whitening.fit(
            classes.stream().flatMap(members -> Vectors.residuals(members).stream()).toList(),
            vectors.size() - classes.size(),
            ridge);
    return new Mahalanobis(
        whitening, classes.stream().map(Vectors::mean).map(whitening::apply).toList());
  }

  /** The distances to the classes, nearest first. */
  public double[] distances(float[] vector) {
    float[] white = whitening.apply(vector);
    double[] distances = new double[means.size()];
    Arrays.setAll(distances, c -> Math.sqrt(Vectors.squaredDistance(white, means.get(c))));
    Arrays.sort(distances);
    return distances;
  }
}
