package dev.mutarank.engine.image;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.nn.Activation;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.novelty.Detector;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * A variational autoencoder with three dense layers a side. An image that it rebuilds badly has a
 * low likelihood, and is unfamiliar.
 */
final class Vae {
  private static final String PREFIX = "vae/";
  private static final int LATENT = 16;
  private static final int DRAWS = 4;
  private static final int ONE_HELD_BACK_IN = 5;

  /** Of the Gaussian around each rebuilt pixel. */
  private static final double VARIANCE = 0.02;

  private final Map<String, NDArray> weights;
  private final Compute compute;

  private Vae(Map<String, Tensor> stored, Compute compute) {
    weights = Layers.upload(stored, compute);
    this.compute = compute;
  }

  static Optional<Vae> load(Map<String, Tensor> learned, Compute compute) {
    return Optional.of(Tensor.under(PREFIX, learned))
        .filter(stored -> !stored.isEmpty())
        .map(stored -> new Vae(stored, compute));
  }

  static void train(
      List<Stack.Example> examples,
      Map<String, Tensor> learned,
      SplittableRandom random,
      Compute compute,
      Progress progress) {
    if (examples.size() < Detector.FEWEST_LABELS) {
      throw new BadInputException(
          "--detector vae needs "
              + Detector.FEWEST_LABELS
              + " labeled images; add some, or leave it out");
    }
    List<float[]> all = examples.stream().map(one -> one.input().apply(Stack.AS_IT_IS)).toList();
    List<float[]> fitted = all.subList(all.size() / ONE_HELD_BACK_IN, all.size());
    int size = all.get(0).length;
    Map<String, Tensor> start = new TreeMap<>();
    Layers.dense(1, random, size, 256, 64, 2 * LATENT)
        .forEach((name, weight) -> start.put("in." + name, weight));
    Layers.dense(1, random, LATENT, 64, 256, size)
        .forEach((name, weight) -> start.put("out." + name, weight));
    Descent descent = Descent.of(fitted.size(), 50, 128, 200, 4_000, 0.002f, 0);
    Map<String, Tensor> stored =
        descent.run(
            start,
            fitted.size(),
            (current, picked) ->
                loss(
                    current,
                    compute.upload(
                        Tensor.stack(Arrays.stream(picked).mapToObj(fitted::get).toList(), size)),
                    compute.upload(Tensor.gaussian(random, 1, 1, picked.length, LATENT)),
                    compute),
            random,
            compute,
            step -> progress.advance("Training the detector", step, descent.steps()));
    stored.put("noise", Tensor.gaussian(random, 1, DRAWS, 1, LATENT));
    stored.put("limit", Tensor.vector(new float[] {1}));
    double limit =
        Detector.limitOf(
            new Vae(stored, compute)
                .strangeness(all.subList(0, all.size() - fitted.size())).stream()
                    .mapToDouble(one -> one[0])
                    .toArray());
    stored.put("limit", Tensor.vector(1, i -> limit));
    stored.forEach((name, tensor) -> learned.put(PREFIX + name, tensor));
  }

  /** Per sketch, its squared error over the limit, averaged over a few fixed draws. */
  List<float[]> strangeness(List<float[]> sketches) {
    return Batches.map(
        sketches,
        256,
        batch ->
            compute.scoped(
                () -> {
                  NDArray images = compute.upload(Tensor.stack(batch, batch.get(0).length));
                  NDArray errors =
                      squaredErrors(
                          weights,
                          images,
                          side(weights, "in.", images),
                          Layers.get(weights, "noise"),
                          compute);
                  return Tensor.of(
                          errors
                              .mean(new int[] {0})
                              .div(Layers.get(weights, "limit"))
                              .reshape(batch.size(), 1))
                      .rows();
                }));
  }

  private static NDArray loss(
      Map<String, NDArray> weights, NDArray images, NDArray noise, Compute compute) {
    NDArray code = side(weights, "in.", images);
    NDList parts = code.split(2, 2);
    NDArray divergence = parts.get(0).square().add(parts.get(1).exp()).sub(parts.get(1)).sum();
    return squaredErrors(weights, images, code, noise, compute)
        .sum()
        .mul(compute.scalar(1 / VARIANCE))
        .add(divergence);
  }

  /** {@code code} holds the latent means, then the logarithms of the variances. */
  private static NDArray squaredErrors(
      Map<String, NDArray> weights, NDArray images, NDArray code, NDArray noise, Compute compute) {
    NDList parts = code.split(2, 2);
    NDArray drawn = parts.get(0).add(parts.get(1).mul(compute.scalar(0.5)).exp().mul(noise));
    return side(weights, "out.", drawn).sub(images).square().sum(new int[] {2});
  }

  private static NDArray side(Map<String, NDArray> weights, String prefix, NDArray inputs) {
    NDArray first = Activation.relu(Layers.dense(weights, prefix + "dense0", inputs));
    return Layers.dense(
        weights,
        prefix + "dense2",
        Activation.relu(Layers.dense(weights, prefix + "dense1", first)));
  }
}
