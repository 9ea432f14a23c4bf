package dev.mutarank.papers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.RealMatrix;

/**
 * Principal components: centred, neither scaled nor whitened.
 *
 * @param axes of shape [values, components]; those past the data's rank are zero
 */
record Pca(Tensor mean, Tensor axes) {
  private static final int ROUNDS = 6;
  private static final int SPARE = 10;

  /** By subspace iteration, since the full covariance of 3,840 values would take minutes. */
  static Pca fit(List<float[]> rows, int components, SplittableRandom random, Compute compute) {
    int width = rows.get(0).length;
    Tensor mean = Tensor.vector(Vectors.mean(rows));
    return new Pca(
        mean,
        compute.scoped(
            () -> {
              NDArray centred = compute.upload(Tensor.stack(rows, width)).sub(compute.upload(mean));
              NDArray axes = compute.upload(Tensor.gaussian(random, 1, width, components + SPARE));
              for (int round = 0; round < ROUNDS; round++) {
                axes =
                    rotated(
                        centred.transpose().matMul(rotated(centred.matMul(axes), compute)),
                        compute);
              }
              return Tensor.of(axes.get(":, :" + components));
            }));
  }

  List<float[]> project(List<float[]> rows, Compute compute) {
    return compute
        .scoped(
            () ->
                Tensor.of(
                    compute
                        .upload(Tensor.stack(rows, mean.shape()))
                        .sub(compute.upload(mean))
                        .matMul(compute.upload(axes))))
        .rows();
  }

  /** Orthonormal columns with the same span, the strongest first. */
  private static NDArray rotated(NDArray columns, Compute compute) {
    NDArray exact = columns.toType(DataType.FLOAT64, false);
    double[] gram = exact.transpose().matMul(exact).toDoubleArray();
    int size = (int) columns.getShape().get(1);
    RealMatrix matrix = new Array2DRowRealMatrix(size, size);
    IntStream.range(0, gram.length)
        .forEach(
            i ->
                matrix.setEntry(
                    i / size, i % size, (gram[i] + gram[i % size * size + i / size]) / 2));
    EigenDecomposition eigen = new EigenDecomposition(matrix);
    double[] strengths = eigen.getRealEigenvalues();
    RealMatrix vectors = eigen.getV();
    return columns.matMul(
        compute.upload(
            Tensor.vector(
                    gram.length,
                    i ->
                        strengths[i % size] > 1e-9 * strengths[0]
                            ? vectors.getEntry(i / size, i % size) / Math.sqrt(strengths[i % size])
                            : 0)
                .reshape(size, size)));
  }
}
