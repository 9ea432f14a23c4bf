package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.BlockRealMatrix;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealMatrix;

/**
 * Cross-fitted ridge regression from an input's embedding to its targets. It sees each target by
 * itself, which grades do not.
 *
 * @param weights by fold, by target: a constant, then one per place of the embedding
 */
record LinearGuess(Standard standard, float[][][] weights) {
  /** Tried in turn, as multiples of the embedding's width. */
  private static final double[] RIDGES = {0.03, 0.3, 3, 30};

  /**
   * What least squares needs of some points: their rows times their rows, and times their targets.
   */
  private record Sums(RealMatrix gram, RealMatrix moments) {
    Sums plus(Sums other, int sign) {
      return new Sums(
          gram.add(other.gram.scalarMultiply(sign)),
          moments.add(other.moments.scalarMultiply(sign)));
    }

    /** The constant is all but free. */
    RealMatrix solve(double ridge) {
      RealMatrix damped = gram.copy();
      for (int i = 0; i < gram.getRowDimension(); i++) {
        damped.addToEntry(i, i, i == 0 ? 1e-3 : ridge * gram.getRowDimension());
      }
      return new LUDecomposition(damped).getSolver().solve(moments);
    }

    /** The squared error of these points, but for a constant. */
    double error(RealMatrix weights) {
      return weights
          .transpose()
          .multiply(gram.multiply(weights).subtract(moments.scalarMultiply(2)))
          .getTrace();
    }
  }

  static LinearGuess fit(List<Point> points, int folds) {
    LinearGuess scaling =
        new LinearGuess(Standard.of(points.stream().map(Point::vector).toList()), new float[0][][]);
    List<Sums> own =
        Parallel.map(
            IntStream.range(0, folds).boxed().toList(),
            fold -> scaling.sums(points.stream().filter(one -> one.fold() == fold).toList()));
    Sums all = own.stream().reduce((one, other) -> one.plus(other, 1)).orElseThrow();
    List<RealMatrix> best =
        Arrays.stream(RIDGES)
            .mapToObj(ridge -> Parallel.map(own, fold -> all.plus(fold, -1).solve(ridge)))
            .min(
                Comparator.comparingDouble(
                    fits ->
                        IntStream.range(0, folds)
                            .mapToDouble(fold -> own.get(fold).error(fits.get(fold)))
                            .sum()))
            .orElseThrow();
    return new LinearGuess(
        scaling.standard, best.stream().map(LinearGuess::byTarget).toArray(float[][][]::new));
  }

  /** The targets, as the mutant that never saw that fold guesses them. */
  double[] of(float[] embedding, int fold) {
    double[] row = row(embedding);
    double[] guess = new double[weights[fold].length];
    for (int target = 0; target < guess.length; target++) {
      for (int i = 0; i < row.length; i++) {
        guess[target] += weights[fold][target][i] * row[i];
      }
    }
    return guess;
  }

  private double[] row(float[] embedding) {
    float[] scaled = standard.apply(embedding);
    return IntStream.rangeClosed(0, scaled.length)
        .mapToDouble(i -> i == 0 ? 1 : scaled[i - 1])
        .toArray();
  }

  private Sums sums(List<Point> points) {
    RealMatrix rows =
        new BlockRealMatrix(points.stream().map(one -> row(one.vector())).toArray(double[][]::new));
    RealMatrix targets =
        new BlockRealMatrix(points.stream().map(Point::targets).toArray(double[][]::new));
    return new Sums(rows.transpose().multiply(rows), rows.transpose().multiply(targets));
  }

  private static float[][] byTarget(RealMatrix weights) {
    return Stream.of(weights.transpose().getData())
        .map(own -> Tensor.vector(own.length, i -> own[i]).data())
        .toArray(float[][]::new);
  }
}
