package dev.mutarank.engine.tensor;

import ai.djl.ndarray.NDArray;
import java.util.Arrays;

/** Floats on the Java heap, in row-major order. */
public record Tensor(int[] shape, float[] data) {
  public Tensor {
    if (size(shape) != data.length) {
      throw new IllegalArgumentException(
          data.length + " values do not fill " + Arrays.toString(shape));
    }
  }

  /** Copies a device array to the heap. */
  public static Tensor of(NDArray array) {
    int[] shape = Arrays.stream(array.getShape().getShape()).mapToInt(Math::toIntExact).toArray();
    return new Tensor(shape, array.toFloatArray());
  }

  public static long size(int[] shape) {
    return Arrays.stream(shape).asLongStream().reduce(1, Math::multiplyExact);
  }

  public Tensor reshape(int... newShape) {
    return new Tensor(newShape, data);
  }

  /** Swaps a matrix's rows and columns. */
  public Tensor transpose() {
    float[] swapped = new float[data.length];
    for (int row = 0; row < shape[0]; row++) {
      for (int column = 0; column < shape[1]; column++) {
        swapped[column * shape[0] + row] = data[row * shape[1] + column];
      }
    }
    return new Tensor(new int[] {shape[1], shape[0]}, swapped);
  }

  /** A copy of everything under one index of the first axis. */
  public float[] row(int index) {
    int width = data.length / shape[0];
    return Arrays.copyOfRange(data, index * width, (index + 1) * width);
  }
}
