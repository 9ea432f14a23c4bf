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
import java.util.function.IntFunction;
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

  private Flipout() {}

  /**
   * Trains a network of one member, and returns five draws of its weights as the members of a
   * stack.
   */
  static Stack train(
      Stack start,
      List<Stack.Example> examples,
      Descent descent,
      SplittableRandom random,
      Compute compute,
      IntConsumer afterStep) {
    Map<String, Tensor> weights = new TreeMap<>(start.weights());
    for (String layer : LAYERS) {
      Tensor mean = Layers.get(weights, layer + ".weight");
      weights.put(
          layer + ".spread",
          Tensor.vector(mean.data().length, i -> FIRST_LOG_SPREAD).reshape(mean.shape()));
    }
    Map<String, Tensor> trained =
        descent.run(
            weights,
            examples.size(),
            (current, picked) -> {
              List<Stack.Example> batch = Arrays.stream(picked).mapToObj(examples::get).toList();
              NDArray features =
                  Layers.features(
                      current,
                      start.upload(
                          batch.stream().map(one -> one.input().apply(random)).toList(), compute));
              NDArray logits =
                  layer(
                      current,
                      LAYERS.get(1),
                      Activation.relu(layer(current, LAYERS.get(0), features, random, compute)),
                      random,
                      compute);
              return Stack.logLoss(logits, batch, compute)
                  .add(divergence(current, compute).mul(compute.scalar(1.0 / examples.size())));
            },
            random,
            compute,
            afterStep);
    return new Stack(start.shape(), start.scaling(), draws(trained, random));
  }

  /** The entropy of the passes' mean probabilities. */
  static float[] entropy(float[] logProbabilities) {
    int classes = logProbabilities.length / PASSES;
    return new float[] {
      (float)
          IntStream.range(0, classes)
              .mapToDouble(
                  c ->
                      IntStream.range(0, PASSES)
                              .mapToDouble(pass -> Math.exp(logProbabilities[pass * classes + c]))
                              .sum()
                          / PASSES)
              .map(p -> p > 0 ? -p * Math.log(p) : 0)
              .sum()
    };
  }

  private static NDArray layer(
      Map<String, NDArray> weights,
      String name,
      NDArray inputs,
      SplittableRandom random,
      Compute compute) {
    NDArray spread = Layers.get(weights, name + ".spread").exp();
    int rows = (int) inputs.getShape().get(1);
    int in = (int) spread.getShape().get(1);
    int out = (int) spread.getShape().get(2);
    IntFunction<NDArray> signs =
        width ->
            compute.upload(
                Tensor.vector(rows * width, i -> random.nextBoolean() ? 1 : -1)
                    .reshape(1, rows, width));
    NDArray noise = spread.mul(compute.upload(Tensor.gaussian(random, 1, 1, in, out)));
    return Layers.dense(weights, name, inputs)
        .add(inputs.mul(signs.apply(in)).matMul(noise).mul(signs.apply(out)));
  }

  /** From the prior, less a constant. */
  private static NDArray divergence(Map<String, NDArray> weights, Compute compute) {
    NDArray half = compute.scalar(0.5 / (PRIOR_SPREAD * PRIOR_SPREAD));
    return LAYERS.stream()
        .map(
            layer -> {
              NDArray logSpread = Layers.get(weights, layer + ".spread");
              return logSpread
                  .exp()
                  .square()
                  .add(Layers.get(weights, layer + ".weight").square())
                  .mul(half)
                  .sub(logSpread)
                  .sum();
            })
        .reduce(NDArray::add)
        .orElseThrow();
  }

  private static Map<String, Tensor> draws(Map<String, Tensor> trained, SplittableRandom random) {
    Map<String, Tensor> drawn = new TreeMap<>();
    trained.forEach(
        (name, mean) -> {
          if (!name.endsWith(".spread")) {
            Tensor spread =
                name.endsWith(".weight") ? trained.get(name.replace(".weight", ".spread")) : null;
            int size = mean.data().length;
            int[] shape = mean.shape().clone();
            shape[0] *= PASSES;
            drawn.put(
                name,
                Tensor.vector(
                        PASSES * size,
                        i ->
                            mean.data()[i % size]
                                + (spread == null
                                    ? 0
                                    : Math.exp(spread.data()[i % size]) * random.nextGaussian()))
                    .reshape(shape));
          }
        });
    return drawn;
  }
}
