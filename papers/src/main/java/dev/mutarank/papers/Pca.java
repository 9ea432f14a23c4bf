package dev.mutarank.papers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.tensor.internal.HostCopy;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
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

    Tensor mean = Tensor.vector(Vectors.mean(rows));
    return new Pca(
        mean,
        compute.scoped(() -> axes(centred(rows, mean, compute), components, random, compute)));
  }

  List<float[]> project(List<float[]> rows, Compute compute) {
    return compute
        .scoped(() -> Tensor.of(centred(rows, mean, compute).matMul(compute.upload(axes))))
        .rows();
  }

  private static NDArray centred(List<float[]> rows, Tensor mean, Compute compute) {
    return compute.upload(Tensor.stack(rows, mean.shape())).sub(compute.upload(mean));
  }

  private static Tensor axes(
      NDArray centred, int components, SplittableRandom random, Compute compute) {
    int width = (int) centred.getShape().get(1);
    NDArray axes = compute.upload(Tensor.gaussian(random, 1, width, components + SPARE));
    for (int round = 0; round < ROUNDS; round++) {
      axes = rotated(centred.transpose().matMul(rotated(centred.matMul(axes), compute)), compute);
    }
    return Tensor.of(axes.get(":, :" + components));
  }

  /** Orthonormal columns with the same span, the strongest first. */
  private static NDArray rotated(NDArray columns, Compute compute) {
    NDArray exact = columns.toType(DataType.FLOAT64, false);
    double[] gram = HostCopy.doubles(exact.transpose().matMul(exact));
    int size = (int) columns.getShape().get(1);
    RealMatrix matrix = new Array2DRowRealMatrix(size, size);
    for (int i = 0; i < gram.length; i++) {
      matrix.setEntry(i / size, i % size, (gram[i] + gram[i % size * size + i / size]) / 2);
    }
    EigenDecomposition eigen = new EigenDecomposition(matrix);
    double[] strengths = eigen.getRealEigenvalues();
    RealMatrix vectors = eigen.getV();
    IntToDoubleFunction entry =
        i ->
            strengths[i % size] > 1e-9 * strengths[0]
                ? vectors.getEntry(i / size, i % size) / Math.sqrt(strengths[i % size])
                : 0;
    return columns.matMul(compute.upload(Tensor.vector(gram.length, entry).reshape(size, size)));
  }
}
