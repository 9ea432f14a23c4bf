package dev.mutarank.engine.novelty;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.net.Scaling;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The Mahalanobis detector of unfamiliar inputs.
 *
 * @param limit the distance to the nearest class that 99% of familiar inputs stay within
 */
public record Detector(Scaling scaling, Mahalanobis mahalanobis, double limit) {
  /** With fewer labels, no limit can be told. */
  public static final int FEWEST_LABELS = 100;

  private static final double PERCENT_FAMILIAR = 99;
  private static final double RIDGE = 0.01;
  private static final int ONE_HELD_BACK_IN = 4;

  /** The limit comes from a quarter of the vectors, which the distances are not fitted on. */
  public static Detector fit(List<float[]> vectors, int[] labels) {
    Scaling scaling = Scaling.fit(vectors.size(), vectors::get, vectors.get(0).length);
    Map<Boolean, List<Integer>> heldBack =
        IntStream.range(0, vectors.size())
            .boxed()
            .collect(Collectors.partitioningBy(i -> i % ONE_HELD_BACK_IN == 0));
    List<Integer> fitted = requireNonNull(heldBack.get(false));
    Detector unlimited =
        new Detector(
            scaling,
            Mahalanobis.fit(
                fitted.stream().map(vectors::get).map(scaling::apply).toList(),
                fitted.stream().mapToInt(i -> labels[i]).toArray(),
                RIDGE + (double) vectors.get(0).length / fitted.size()),
            1);
    return new Detector(
        scaling,
        unlimited.mahalanobis,
        limitOf(
            requireNonNull(heldBack.get(true)).stream()
                .map(vectors::get)
                .mapToDouble(unlimited::strangeness)
                .toArray()));
  }

  /** The limit for any detector that gave these scores to familiar inputs. */
  public static double limitOf(double[] scores) {
    return Math.max(1e-6, 1.0001 * StatUtils.percentile(scores, PERCENT_FAMILIAR));
  }

  /** The distance over the limit; above one, the input is unfamiliar. */
  public float strangeness(float[] vector) {
    double ratio = mahalanobis.distances(scaling.apply(vector))[0] / limit;
    return ratio < Float.MAX_VALUE ? (float) ratio : Float.MAX_VALUE;
  }
}
