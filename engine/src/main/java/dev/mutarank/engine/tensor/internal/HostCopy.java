package dev.mutarank.engine.tensor.internal;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import java.util.function.Function;

/**
 * The one way to read an array's values. For each read from a GPU, DJL makes a manager and leaves
 * it attached to the array's own, where no scope frees it.
 */
public final class HostCopy {
  private HostCopy() {}

  public static float[] floats(NDArray array) {
    return read(array, NDArray::toFloatArray);
  }

  public static double[] doubles(NDArray array) {
    return read(array, NDArray::toDoubleArray);
  }

  public static long[] longs(NDArray array) {
    return read(array, NDArray::toLongArray);
  }

  private static <T> T read(NDArray array, Function<NDArray, T> values) {
    if (!array.getDevice().isGpu()) {
      return values.apply(array);
    }
    NDArray copy = array.toDevice(Device.cpu(), false);
    try (copy) {
      return values.apply(copy);
    } finally {
      if (!copy.getManager().equals(array.getManager())) {
        copy.getManager().close();
      }
    }
  }
}
