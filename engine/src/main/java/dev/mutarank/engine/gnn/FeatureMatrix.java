package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.UnaryOperator;

/** Some nodes' features, as the left side of the first layer's product. */
record FeatureMatrix(List<FeatureRow> rows, int width) {
  /** Above this share of entries that are not zero, a dense product is faster. */
  private static final double DENSE_FROM = 0.1;

  static FeatureMatrix of(List<FeatureRow> all, int[] nodes, int width) {
    return new FeatureMatrix(Arrays.stream(nodes).mapToObj(all::get).toList(), width);
  }

  /**
   * Uploads the matrix; the result multiplies it by a weight of shape [width, members, outputs].
   */
  UnaryOperator<NDArray> upload(Compute compute) {
    return upload(compute, () -> 1);
  }

  /** As above, with each entry multiplied by the next of {@code factors}. */
  UnaryOperator<NDArray> upload(Compute compute, DoubleSupplier factors) {
    int entries = Math.toIntExact(rows.stream().mapToLong(row -> row.columns().length).sum());
    if (entries > DENSE_FROM * rows.size() * width) {
      float[] values = new float[Math.multiplyExact(rows.size(), width)];
      forEachEntry(factors, (row, column, value) -> values[row * width + column] = value);
      NDArray dense = compute.upload(new Tensor(new int[] {rows.size(), width}, values));
      return weight ->
          dense
              .matMul(weight.reshape(width, -1))
              .reshape(new Shape(rows.size()).addAll(weight.getShape().slice(1)));
    }
    SparseMatrix.Builder sparse = new SparseMatrix.Builder(entries);
    forEachEntry(factors, sparse::add);
    return sparse.build(compute, rows.size(), width)::times;
  }

  private void forEachEntry(DoubleSupplier factors, EntryVisitor visitor) {
    for (int row = 0; row < rows.size(); row++) {
      FeatureRow features = rows.get(row);
      for (int i = 0; i < features.columns().length; i++) {
        float value = (float) (features.values()[i] * factors.getAsDouble());
        if (value != 0) {
          visitor.entry(row, features.columns()[i], value);
        }
      }
    }
  }

  @FunctionalInterface
  private interface EntryVisitor {
    void entry(int row, int column, float value);
  }
}
