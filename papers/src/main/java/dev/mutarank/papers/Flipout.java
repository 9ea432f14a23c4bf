package dev.mutarank.papers;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.Activation;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Variational inference by Flipout on a network's dense layers: each weight is a Gaussian, and each
 * example sees its noise under signs of its own.
 */
final class Flipout {
  static final String ENTROPY = "flipout.entropy";

  private static final int PASSES = 5;
  private static final List<String> LAYERS = List.of("dense0", "dense1");
  private static final float FIRST_LOG_SPREAD = -4;
  private static final double PRIOR_SPREAD = 1;

  private final SplittableRandom random;
  private final Compute compute;

  Flipout(SplittableRandom random, Compute compute) {
    this.random = random;
    this.compute = compute;
  }

  /**
   * Trains a network of one member, and returns five draws of its weights as the members of a
   * stack.
   */
  Stack train(Stack start, List<Stack.Example> examples, Descent descent, IntConsumer afterStep) {
    Map<String, Tensor> weights = new TreeMap<>(start.weights());
    for (String layer : LAYERS) {
      Tensor mean = Layers.get(weights, layer + ".weight");
      weights.put(
          layer + ".spread",
          Tensor.vector(mean.data().length, i -> FIRST_LOG_SPREAD).reshape(mean.shape()));
    }
    Descent.Loss loss =
        (current, picked) -> {
          List<Stack.Example> batch = Arrays.stream(picked).mapToObj(examples::get).toList();
          List<float[]> inputs = batch.stream().map(one -> one.input().apply(random)).toList();
          NDArray features = Layers.features(current, start.upload(inputs, compute));
          NDArray hidden = Activation.relu(layer(current, LAYERS.get(0), features));
          return Stack.logLoss(layer(current, LAYERS.get(1), hidden), batch, compute)
              .add(divergence(current).mul(compute.scalar(1.0 / examples.size())));
        };
    Map<String, Tensor> trained =
        descent.run(weights, examples.size(), loss, random, compute, afterStep);
    return new Stack(start.shape(), start.scaling(), draws(trained));
  }

  /** The entropy of the passes' mean probabilities. */
  static float[] entropy(float[] logProbabilities) {
    int classes = logProbabilities.length / PASSES;
    DoubleStream means =
        IntStream.range(0, classes)
            .mapToObj(c -> IntStream.range(0, PASSES).map(pass -> pass * classes + c))
            .mapToDouble(
                places -> places.mapToDouble(i -> Math.exp(logProbabilities[i])).sum() / PASSES);
    return new float[] {(float) means.map(p -> p > 0 ? -p * Math.log(p) : 0).sum()};
  }

  private NDArray layer(Map<String, NDArray> weights, String name, NDArray inputs) {
    NDArray spread = Layers.get(weights, name + ".spread").exp();
    int rows = (int) inputs.getShape().get(1);
    int in = (int) spread.getShape().get(1);
    int out = (int) spread.getShape().get(2);

    NDArray noise = spread.mul(compute.upload(Tensor.gaussian(random, 1, 1, in, out)));
    return Layers.dense(weights, name, inputs)
        .add(inputs.mul(signs(rows, in)).matMul(noise).mul(signs(rows, out)));
  }

  private NDArray signs(int rows, int width) {
    return compute.upload(
        Tensor.vector(rows * width, i -> random.nextBoolean() ? 1 : -1).reshape(1, rows, width));
  }

  /** The weights' Kullback-Leibler divergence from the prior, less a constant. */
  private NDArray divergence(Map<String, NDArray> weights) {
    NDArray half = compute.scalar(0.5 / (PRIOR_SPREAD * PRIOR_SPREAD));
    return LAYERS.stream()
        .map(
            layer -> {
              NDArray logSpread = Layers.get(weights, layer + ".spread");
              NDArray squares =
                  logSpread.exp().square().add(Layers.get(weights, layer + ".weight").square());
              return squares.mul(half).sub(logSpread).sum();
            })
        .reduce(NDArray::add)
        .orElseThrow();
  }

  private Map<String, Tensor> draws(Map<String, Tensor> trained) {
    Map<String, Tensor> drawn = new TreeMap<>();
    trained.forEach(
        (name, mean) -> {
          if (!name.endsWith(".spread")) {
            Tensor spread =
                name.endsWith(".weight") ? trained.get(name.replace(".weight", ".spread")) : null;
            int size = mean.data().length;
            int[] shape = mean.shape().clone();
            shape[0] *= PASSES;
            IntToDoubleFunction noise =
                i -> spread == null ? 0 : Math.exp(spread.data()[i]) * random.nextGaussian();
            IntToDoubleFunction draw = i -> mean.data()[i % size] + noise.applyAsDouble(i % size);
            drawn.put(name, Tensor.vector(PASSES * size, draw).reshape(shape));
          }
        });
    return drawn;
  }
}
