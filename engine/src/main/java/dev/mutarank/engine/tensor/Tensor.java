package dev.mutarank.engine.tensor;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.tensor.internal.HostCopy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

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
    return new Tensor(shape, HostCopy.floats(array));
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

  public static Tensor zeros(int... shape) {
    return new Tensor(shape, new float[Math.toIntExact(size(shape))]);
  }

  public static Tensor vector(float[] values) {
    return new Tensor(new int[] {values.length}, values);
  }

  /** The values are asked for in order. */
  public static Tensor vector(int length, IntToDoubleFunction value) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) value.applyAsDouble(i);
    }
    return vector(values);
  }

  /** Normal values around zero. */
  public static Tensor gaussian(SplittableRandom random, double spread, int... shape) {
    return vector(Math.toIntExact(size(shape)), i -> spread * random.nextGaussian()).reshape(shape);
  }

  /** The rows, each of that shape, under a new first axis. */
  public static Tensor stack(List<float[]> rows, int... shape) {
    Tensor all = zeros(IntStream.concat(IntStream.of(rows.size()), Arrays.stream(shape)).toArray());
    int width = Math.toIntExact(size(shape));
    IntStream.range(0, rows.size())
        .forEach(row -> System.arraycopy(rows.get(row), 0, all.data, row * width, width));
    return all;
  }

  /** The tensors whose names start with {@code prefix}, by the rest of their names. */
  public static Map<String, Tensor> under(String prefix, Map<String, Tensor> named) {
    Map<String, Tensor> found = new TreeMap<>();
    named.forEach(
        (name, tensor) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), tensor);
          }
        });
    return found;
  }

  public List<float[]> rows() {
    return IntStream.range(0, shape[0]).mapToObj(this::row).toList();
  }

  /** The first row, without the first axis. */
  public Tensor first() {
    return new Tensor(Arrays.copyOfRange(shape, 1, shape.length), row(0));
  }
}
