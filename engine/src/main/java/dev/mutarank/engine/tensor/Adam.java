package dev.mutarank.engine.tensor;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Adam's state for some weights, which it changes in place. It lives in the scope that made it. */
public final class Adam {
  private static final float BETA1 = 0.9f;
  private static final float BETA2 = 0.999f;
  private static final float EPSILON = 1e-8f;

  private final List<NDArray> weights;
  private final List<NDList> moments;
  private int steps;

  public Adam(Collection<NDArray> weights) {
    this.weights = List.copyOf(weights);
    moments =
        weights.stream().map(weight -> new NDList(weight.zerosLike(), weight.zerosLike())).toList();
    weights.forEach(weight -> weight.setRequiresGradient(true));
  }

  /**
   * Adds the gradients of a loss to the arrays that ask for them. DJL's GradientCollector allows
   * one per JVM, but PyTorch records per thread. The loss must multiply by arrays, never by Java
   * numbers: DJL frees those before the backward pass reads them.
   */
  public static void differentiate(Supplier<NDArray> loss) {
    JniUtils.setGradMode(true);
    try {
      NDArray value = loss.get();
      JniUtils.backward((PtNDArray) value, (PtNDArray) value.onesLike(), false, false);
    } finally {
      JniUtils.setGradMode(false);
    }
  }

  /** One step down the loss, which must depend on every weight. */
  public void step(Supplier<NDArray> loss, float rate, float weightDecay) {
    differentiate(loss);
    steps++;
    float corrected =
        (float) (rate * Math.sqrt(1 - Math.pow(BETA2, steps)) / (1 - Math.pow(BETA1, steps)));
    for (int i = 0; i < weights.size(); i++) {
      NDArray weight = weights.get(i);
      weight
          .getNDArrayInternal()
          .adamUpdate(
              new NDList(weight, weight.getGradient()).addAll(moments.get(i)),
              new NDList(weight),
              rate,
              corrected,
              weightDecay,
              1,
              -1,
              BETA1,
              BETA2,
              EPSILON,
              false,
              false);
    }
  }
}
