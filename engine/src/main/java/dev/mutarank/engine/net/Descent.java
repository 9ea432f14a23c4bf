package dev.mutarank.engine.net;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.tensor.Adam;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Training by Adam on shuffled batches.
 *
 * @param annealed whether the rate rises over the first tenth of the steps, and then falls to zero
 */
public record Descent(int steps, int batch, float rate, float weightDecay, boolean annealed) {
  /** The loss on some examples, under the rule of {@link Adam#differentiate}. */
  @FunctionalInterface
  public interface Loss {
    NDArray of(Map<String, NDArray> weights, int[] examples);
  }

  /**
   * Annealed, for so many passes over the examples, but within {@code fewest} and {@code most}
   * steps.
   */
  public static Descent of(
      int examples, int passes, int batch, int fewest, int most, float rate, float weightDecay) {
    return new Descent(
        (int) Math.max(fewest, Math.min(most, (long) examples * passes / batch)),
        batch,
        rate,
        weightDecay,
        true);
  }

  /** The same arguments give the same weights. */
  public Map<String, Tensor> run(
      Map<String, Tensor> start,
      int examples,
      Loss loss,
      SplittableRandom random,
      Compute compute,
      IntConsumer afterStep) {
    return compute.scoped(
        () -> {
          Map<String, NDArray> weights = new TreeMap<>();
          start.forEach((name, tensor) -> weights.put(name, compute.upload(tensor)));
          Adam adam = new Adam(weights.values());
          PrimitiveIterator.OfInt shuffled = shuffled(examples, random);
          for (int step = 1; step <= steps; step++) {
            int[] picked =
                IntStream.generate(shuffled::nextInt).limit(Math.min(batch, examples)).toArray();
            float now = rateAt(step);
            compute.scoped(
                () -> {
                  adam.step(() -> loss.of(weights, picked), now, weightDecay);
                  return picked;
                });
            afterStep.accept(step);
          }
          Map<String, Tensor> trained = new TreeMap<>();
          weights.forEach((name, weight) -> trained.put(name, Tensor.of(weight)));
          return trained;
        });
  }

  private float rateAt(int step) {
    return annealed
        ? rate * Math.min(10f * step / steps, (steps + 1 - step) / (0.9f * steps))
        : rate;
  }

  private static PrimitiveIterator.OfInt shuffled(int examples, SplittableRandom random) {
    return Stream.generate(() -> Seeds.permutation(examples, random))
        .flatMapToInt(Arrays::stream)
        .iterator();
  }
}
