package dev.mutarank.papers;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.Activation;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Adam;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/**
 * Untargeted attacks on images from 0 to 1, with the uncertainty thesis's settings. They need a
 * network that has gradients.
 */
public enum ImageAttack {
  FGSM,
  PGD,
  CARLINI_WAGNER;

  private static final float EPSILON = 0.1f;
  private static final float PGD_STEP = 0.02f;
  private static final int PGD_STEPS = 40;
  private static final int SEARCH_STEPS = 10;
  private static final int ITERATIONS = 10;
  private static final float RATE = 0.01f;
  private static final float FIRST_CONSTANT = 0.01f;

  /**
   * The attacked batch.
   *
   * @param network gives logits of shape [images, classes]
   * @param truth one-hot, of the same shape
   */
  public Tensor apply(
      UnaryOperator<NDArray> network, Tensor images, Tensor truth, Compute compute) {
    return switch (this) {
      case FGSM -> climb(network, images, truth, 1, EPSILON, compute);
      case PGD -> climb(network, images, truth, PGD_STEPS, PGD_STEP, compute);
      case CARLINI_WAGNER -> search(network, images, truth, compute);
    };
  }

  private static Tensor climb(
      UnaryOperator<NDArray> network,
      Tensor images,
      Tensor truth,
      int steps,
      float stride,
      Compute compute) {
    float[] clean = images.data();
    float[] current = clean.clone();
    for (int step = 0; step < steps; step++) {
      float[] toward =
          compute.scoped(
              () -> {
                NDArray input = compute.upload(new Tensor(images.shape(), current));
                input.setRequiresGradient(true);
                Adam.differentiate(
                    () -> network.apply(input).logSoftmax(1).mul(compute.upload(truth)).sum());
                return input.getGradient().toFloatArray();
              });
      for (int i = 0; i < current.length; i++) {
        current[i] =
            Math.max(
                Math.max(0, clean[i] - EPSILON),
                Math.min(
                    Math.min(1, clean[i] + EPSILON), current[i] - stride * Math.signum(toward[i])));
      }
    }
    return new Tensor(images.shape(), current);
  }

  /**
   * Per image, a search for the least weight on the margin that still fools the network. One that
   * is never fooled stays clean.
   */
  private static Tensor search(
      UnaryOperator<NDArray> network, Tensor images, Tensor truth, Compute compute) {
    int count = images.shape()[0];
    List<float[]> best = new ArrayList<>(images.rows());
    double[] least = DoubleStream.generate(() -> Double.POSITIVE_INFINITY).limit(count).toArray();
    double[] tooMuch = least.clone();
    double[] tooLittle = new double[count];
    float[] constants = Tensor.vector(count, i -> FIRST_CONSTANT).data();
    for (int round = 0; round < SEARCH_STEPS; round++) {
      Tensor found = descend(network, images, truth, Tensor.vector(constants), compute);
      float[] margins =
          compute.scoped(
              () ->
                  margins(network, compute.upload(found), compute.upload(truth), compute)
                      .toFloatArray());
      for (int i = 0; i < count; i++) {
        double distance = Vectors.squaredDistance(found.row(i), images.row(i));
        if (margins[i] < 0 && distance < least[i]) {
          least[i] = distance;
          best.set(i, found.row(i));
        }
        (margins[i] < 0 ? tooMuch : tooLittle)[i] = constants[i];
        constants[i] =
            (float)
                (Double.isInfinite(tooMuch[i])
                    ? 10 * constants[i]
                    : (tooLittle[i] + tooMuch[i]) / 2);
      }
    }
    return Tensor.stack(best, images.first().shape());
  }

  /** Pixels are a sigmoid of free numbers, so they stay in range. */
  private static Tensor descend(
      UnaryOperator<NDArray> network,
      Tensor images,
      Tensor truth,
      Tensor constants,
      Compute compute) {
    Tensor start =
        Tensor.vector(
                images.data().length,
                i -> Math.log((1e-6 + images.data()[i]) / (1 + 1e-6 - images.data()[i])))
            .reshape(images.shape());
    // The paper's tanh is a sigmoid of twice the number, so the rate doubles.
    Tensor free =
        Layers.get(
            new Descent(ITERATIONS, 1, 2 * RATE, 0, false)
                .run(
                    Map.of("free", start),
                    1,
                    (weights, unused) -> {
                      NDArray attacked = Activation.sigmoid(Layers.get(weights, "free"));
                      return attacked
                          .sub(compute.upload(images))
                          .square()
                          .sum()
                          .add(
                              Activation.relu(
                                      margins(network, attacked, compute.upload(truth), compute))
                                  .mul(compute.upload(constants))
                                  .sum());
                    },
                    new SplittableRandom(0),
                    compute,
                    step -> {}),
            "free");
    return Tensor.vector(free.data().length, i -> 1 / (1 + Math.exp(-free.data()[i])))
        .reshape(images.shape());
  }

  /** How far the true class leads the best other. */
  private static NDArray margins(
      UnaryOperator<NDArray> network, NDArray images, NDArray truth, Compute compute) {
    NDArray logits = network.apply(images);
    return logits
        .mul(truth)
        .sum(new int[] {1})
        .sub(logits.sub(truth.mul(compute.scalar(1e4))).max(new int[] {1}));
  }
}
