package dev.mutarank.engine.tensor;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * A sparse matrix on a device. DJL has no scatter-add, so every gather and every sum over
 * neighbours is a product with one of these.
 */
public final class SparseMatrix {
  private final NDArray matrix;
  private final int rows;

  private SparseMatrix(NDArray matrix, int rows) {
    this.matrix = matrix;
    this.rows = rows;
  }

  /** The matrix whose product picks the given rows out of {@code columns}. */
  public static SparseMatrix selecting(Compute compute, int[] picked, int columns) {
    Builder builder = new Builder(picked.length);
    for (int row = 0; row < picked.length; row++) {
      builder.add(row, picked[row], 1);
    }
    return builder.build(compute, picked.length, columns);
  }

  /** Multiplies along the first axis of {@code dense}; its other axes are kept. */
  public NDArray times(NDArray dense) {
    Shape rest = dense.getShape().slice(1);
    return matrix
        .matMul(dense.reshape(dense.getShape().get(0), rest.size()))
        .reshape(new Shape(rows).addAll(rest));
  }

  /** Collects entries in any order. Entries at one place add up. */
  public static final class Builder {
    private final IntArrayList rowIndices;
    private final IntArrayList columnIndices;
    private final FloatArrayList values;

    public Builder(int expectedEntries) {
      rowIndices = new IntArrayList(expectedEntries);
      columnIndices = new IntArrayList(expectedEntries);
      values = new FloatArrayList(expectedEntries);
    }

    public void add(int row, int column, float value) {
      rowIndices.add(row);
      columnIndices.add(column);
      values.add(value);
    }

    /** Uploads the matrix into the current scope. */
    public SparseMatrix build(Compute compute, int rows, int columns) {
      int count = values.size();
      long[] places = new long[2 * count];
      for (int i = 0; i < count; i++) {
        places[i] = rowIndices.getInt(i);
        places[count + i] = columnIndices.getInt(i);
      }
      // NDManager.createCoo closes the two arrays that its result still points into, so the
      // collector may free them. Made here, they live as long as the matrix.
      NDManager manager = compute.manager();
      NDArray indices =
          count == 0
              ? manager.zeros(new Shape(2, 0), DataType.INT64)
              : manager.create(places, new Shape(2, count));
      NDArray entries =
          count == 0 ? manager.zeros(new Shape(0)) : manager.create(values.toFloatArray());
      return new SparseMatrix(
          JniUtils.createSparseCoo(
              (PtNDArray) indices, (PtNDArray) entries, new Shape(rows, columns)),
          rows);
    }
  }
}
