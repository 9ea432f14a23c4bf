package dev.mutarank.engine.net;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.pooling.Pool;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Small networks, of which several members run as one wide pass. The weights alone say what the
 * layers are: "conv0", "conv1" and so on, then "dense0" and so on, with ReLU between.
 *
 * <p>A convolution 3 wide has no padding and is followed by max pooling. One 4 wide takes steps of
 * 2, which is several times cheaper. One that is 1 high runs along a sequence.
 */
public final class Layers {
  private Layers() {}

  /** Random weights for dense layers from the first of {@code widths} to the last. */
  public static Map<String, Tensor> dense(int members, SplittableRandom random, int... widths) {
    Map<String, Tensor> weights = new TreeMap<>();
    for (int layer = 0; layer + 1 < widths.length; layer++) {
      double gain = layer + 2 < widths.length ? 2 : 0.5;
      weights.put(
          "dense" + layer + ".weight",
          Tensor.gaussian(
              random, Math.sqrt(gain / widths[layer]), members, widths[layer], widths[layer + 1]));
      weights.put("dense" + layer + ".bias", Tensor.zeros(members, 1, widths[layer + 1]));
    }
    return weights;
  }

  /**
   * Random weights for convolutions with {@code filters} on inputs of [channels, height, width],
   * then for dense layers of {@code widths}.
   */
  public static Map<String, Tensor> convolutional(
      int members, SplittableRandom random, int[] input, int kernel, int[] filters, int... widths) {
    Map<String, Tensor> weights = new TreeMap<>();
    int channels = input[0];
    int height = input[1];
    int width = input[2];
    int rows = height == 1 ? 1 : kernel;
    for (int layer = 0; layer < filters.length; layer++) {
      weights.put(
          "conv" + layer + ".weight",
          Tensor.gaussian(
              random,
              Math.sqrt(1.0 / (channels * rows * kernel)),
              members * filters[layer],
              channels,
              rows,
              kernel));
      weights.put("conv" + layer + ".bias", Tensor.zeros(members * filters[layer]));
      channels = filters[layer];
      height = rows == 1 ? 1 : halved(height, kernel);
      width = halved(width, kernel);
    }
    weights.putAll(
        dense(
            members,
            random,
            IntStream.concat(IntStream.of(channels * height * width), Arrays.stream(widths))
                .toArray()));
    return weights;
  }

  /** The last layer's outputs, of shape [members, inputs, outputs]. */
  public static NDArray logits(Map<String, NDArray> weights, NDArray inputs) {
    NDArray values = features(weights, inputs);
    for (int layer = 0; weights.containsKey("dense" + layer + ".weight"); layer++) {
      values = dense(weights, "dense" + layer, layer == 0 ? values : Activation.relu(values));
    }
    return values;
  }

  /** What the first dense layer reads. */
  public static NDArray features(Map<String, NDArray> weights, NDArray inputs) {
    if (!weights.containsKey("conv0.weight")) {
      return inputs;
    }
    long members = get(weights, "dense0.weight").getShape().get(0);
    NDArray maps = inputs;
    for (int layer = 0; weights.containsKey("conv" + layer + ".weight"); layer++) {
      maps =
          convolve(
              maps,
              get(weights, "conv" + layer + ".weight"),
              get(weights, "conv" + layer + ".bias"),
              layer == 0 ? 1 : (int) members);
    }
    return maps.reshape(inputs.getShape().get(0), members, -1).swapAxes(0, 1);
  }

  /** One dense layer, without its activation. */
  public static NDArray dense(Map<String, NDArray> weights, String name, NDArray inputs) {
    return inputs.matMul(get(weights, name + ".weight")).add(get(weights, name + ".bias"));
  }

  public static <T> T get(Map<String, T> weights, String name) {
    return requireNonNull(weights.get(name), name);
  }

  /** Uploads weights for as long as {@code compute} is open. */
  public static Map<String, NDArray> upload(Map<String, Tensor> weights, Compute compute) {
    Map<String, NDArray> uploaded = new TreeMap<>();
    weights.forEach((name, tensor) -> uploaded.put(name, compute.keep(compute.upload(tensor))));
    return uploaded;
  }

  private static NDArray convolve(NDArray maps, NDArray weight, NDArray bias, int groups) {
    int down = weight.getShape().get(2) == 1 ? 1 : 2;
    Shape halving = new Shape(down, 2);
    Shape one = new Shape(1, 1);
    Shape none = new Shape(0, 0);
    return Activation.relu(
        weight.getShape().get(3) == 3
            ? Pool.maxPool2d(
                Conv2d.conv2d(maps, weight, bias, one, none, one, groups).head(),
                halving,
                halving,
                none,
                false)
            : Conv2d.conv2d(maps, weight, bias, halving, new Shape(down - 1, 1), one, groups)
                .head());
  }

  private static int halved(int size, int kernel) {
    return (kernel == 3 ? size - 2 : size) / 2;
  }
}
