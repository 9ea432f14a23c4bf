package dev.mutarank.papers;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.Activation;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Adam;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.tensor.internal.HostCopy;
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
    Target target = new Target(network, images, truth, compute);
    return switch (this) {
      case FGSM -> target.climb(1, EPSILON);
      case PGD -> target.climb(PGD_STEPS, PGD_STEP);
      case CARLINI_WAGNER -> target.search();
    };
  }

  /** The network and the batch under attack. */
  private record Target(
      UnaryOperator<NDArray> network, Tensor images, Tensor truth, Compute compute) {
    /** Steps against the true class's gradient, staying within {@code EPSILON} of each pixel. */
    Tensor climb(int steps, float stride) {
      float[] clean = images.data();
      float[] current = clean.clone();
      for (int step = 0; step < steps; step++) {
        float[] toward = compute.scoped(() -> gradient(current));
        for (int i = 0; i < current.length; i++) {
          float lowest = Math.max(0, clean[i] - EPSILON);
          float highest = Math.min(1, clean[i] + EPSILON);
          current[i] =
              Math.max(lowest, Math.min(highest, current[i] - stride * Math.signum(toward[i])));
        }
      }
      return new Tensor(images.shape(), current);
    }

    private float[] gradient(float[] pixels) {
      NDArray input = compute.upload(new Tensor(images.shape(), pixels));
      input.setRequiresGradient(true);
      Adam.differentiate(() -> network.apply(input).logSoftmax(1).mul(compute.upload(truth)).sum());
      return HostCopy.floats(input.getGradient());
    }

    /**
     * Per image, a search for the least weight on the margin that still fools the network. One that
     * is never fooled stays clean.
     */
    Tensor search() {
      int count = images.shape()[0];
      List<float[]> best = new ArrayList<>(images.rows());
      double[] least = DoubleStream.generate(() -> Double.POSITIVE_INFINITY).limit(count).toArray();
      double[] tooMuch = least.clone();
      double[] tooLittle = new double[count];
      float[] constants = Tensor.vector(count, i -> FIRST_CONSTANT).data();
      for (int round = 0; round < SEARCH_STEPS; round++) {
        Tensor found = descend(Tensor.vector(constants));
        float[] margins = compute.scoped(() -> HostCopy.floats(margins(compute.upload(found))));
        for (int i = 0; i < count; i++) {
          double distance = Vectors.squaredDistance(found.row(i), images.row(i));
          if (margins[i] < 0 && distance < least[i]) {
            least[i] = distance;
            best.set(i, found.row(i));
          }
          (margins[i] < 0 ? tooMuch : tooLittle)[i] = constants[i];
          double between = (tooLittle[i] + tooMuch[i]) / 2;
          constants[i] = (float) (Double.isInfinite(tooMuch[i]) ? 10 * constants[i] : between);
        }
      }
      return Tensor.stack(best, images.first().shape());
    }

    /** Pixels are a sigmoid of free numbers, so they stay in range. */
    private Tensor descend(Tensor constants) {
      float[] clean = images.data();
      Tensor logits =
          Tensor.vector(clean.length, i -> Math.log((1e-6 + clean[i]) / (1 + 1e-6 - clean[i])));
      Map<String, Tensor> start = Map.of("free", logits.reshape(images.shape()));
      Descent.Loss loss =
          (weights, unused) -> {
            NDArray attacked = Activation.sigmoid(Layers.get(weights, "free"));
            NDArray distance = attacked.sub(compute.upload(images)).square().sum();
            return distance.add(
                Activation.relu(margins(attacked)).mul(compute.upload(constants)).sum());
          };
      // The paper's tanh is a sigmoid of twice the number, so the rate doubles.
      Descent descent = new Descent(ITERATIONS, 1, 2 * RATE, 0, false);
      Tensor free =
          Layers.get(
              descent.run(start, 1, loss, new SplittableRandom(0), compute, step -> {}), "free");
      return Tensor.vector(free.data().length, i -> 1 / (1 + Math.exp(-free.data()[i])))
          .reshape(images.shape());
    }

    /** How far the true class leads the best other. */
    private NDArray margins(NDArray pixels) {
      NDArray oneHot = compute.upload(truth);
      NDArray logits = network.apply(pixels);
      NDArray own = logits.mul(oneHot).sum(new int[] {1});
      return own.sub(logits.sub(oneHot.mul(compute.scalar(1e4))).max(new int[] {1}));
    }
  }
}
