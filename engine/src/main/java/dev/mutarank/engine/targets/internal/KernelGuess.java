package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.BlockRealMatrix;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.util.MathArrays;

/**
 * Cross-fitted kernel ridge regression: an input's targets follow those of the labeled inputs near
 * it.
 *
 * @param means by fold, by target
 * @param weights by fold, by landmark, by target; none for a landmark of that fold
 */
record KernelGuess(
    Standard standard, List<float[]> landmarks, double[][] means, float[][][] weights) {
  /** They bound the fit's time, and what an input costs in service. */
  private static final int MOST_LANDMARKS = 2_000;

  private static final int MOST_NUMBERS = 300_000;

  /** Two inputs that are as far apart as usual have a kernel of e to the minus this. */
  private static final double SHARPNESS = 4;

  private static final double RIDGE = 1;

  /** The points are in random order. */
  static KernelGuess fit(List<Point> all, int folds) {
    int each = all.get(0).vector().length + folds * all.get(0).targets().length;
    List<Point> points = all.stream().limit(Math.min(MOST_LANDMARKS, MOST_NUMBERS / each)).toList();
    Standard standard = Standard.of(all.stream().map(Point::vector).toList());
    KernelGuess guess =
        new KernelGuess(
            standard,
            points.stream().map(one -> standard.apply(one.vector())).toList(),
            new double[folds][],
            new float[folds][][]);
    List<double[]> kernel = Parallel.map(points, one -> guess.kernel(one.vector()));
    List<float[][]> fitted =
        Parallel.map(
            IntStream.range(0, folds).boxed().toList(), fold -> solve(points, kernel, fold));
    Arrays.setAll(guess.means, fold -> meansWithout(fold, points));
    Arrays.setAll(guess.weights, fitted::get);
    return guess;
  }

  /** The targets by fold, as the mutant that never saw that fold guesses them. */
  double[][] of(float[] vector) {
    double[] kernel = kernel(vector);
    double[][] guesses = Stream.of(means).map(double[]::clone).toArray(double[][]::new);
    for (int fold = 0; fold < guesses.length; fold++) {
      for (int landmark = 0; landmark < kernel.length; landmark++) {
        float[] own = weights[fold][landmark];
        for (int target = 0; target < own.length; target++) {
          guesses[fold][target] += kernel[landmark] * own[target];
        }
      }
    }
    return guesses;
  }

  private double[] kernel(float[] vector) {
    float[] place = standard.apply(vector);
    double usual =
        2.0
            * Math.max(
                1, IntStream.range(0, place.length).filter(i -> standard.spread()[i] > 0).count());
    return landmarks.stream()
        .mapToDouble(other -> Math.exp(-SHARPNESS * Vectors.squaredDistance(place, other) / usual))
        .toArray();
  }

  private static float[][] solve(List<Point> points, List<double[]> kernel, int fold) {
    int[] seen =
        IntStream.range(0, points.size()).filter(i -> points.get(i).fold() != fold).toArray();
    double[] means = meansWithout(fold, points);
    double[][] gram = new double[seen.length][seen.length];
    double[][] targets = new double[seen.length][];
    for (int i = 0; i < seen.length; i++) {
      double[] row = kernel.get(seen[i]);
      Arrays.setAll(gram[i], j -> row[seen[j]]);
      gram[i][i] += RIDGE;
      targets[i] = MathArrays.ebeSubtract(points.get(seen[i]).targets(), means);
    }
    RealMatrix solved =
        new CholeskyDecomposition(new BlockRealMatrix(gram))
            .getSolver()
            .solve(new BlockRealMatrix(targets));
    float[][] weights = new float[points.size()][0];
    for (int i = 0; i < seen.length; i++) {
      double[] own = solved.getRow(i);
      weights[seen[i]] = Tensor.vector(own.length, target -> own[target]).data();
    }
    return weights;
  }

  private static double[] meansWithout(int fold, List<Point> points) {
    return IntStream.range(0, points.get(0).targets().length)
        .mapToDouble(
            target ->
                points.stream()
                    .filter(one -> one.fold() != fold)
                    .mapToDouble(one -> one.targets()[target])
                    .average()
                    .orElseThrow())
        .toArray();
  }
}
