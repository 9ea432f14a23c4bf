package dev.mutarank.engine.net;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Trained {@link Layers} that classify.
 *
 * @param shape of one input
 */
public record Stack(int[] shape, Scaling scaling, Map<String, Tensor> weights) {
  /** A larger batch only falls out of the processor's caches. */
  private static final int BATCH = 128;

  /** Asks an example for its input without any change. Nothing is drawn from it. */
  public static final SplittableRandom AS_IT_IS = new SplittableRandom(0);

  /**
   * A labeled input.
   *
   * @param input gives it, perhaps changed at random
   * @param hiddenFrom the member that never learns it, or -1
   */
  public record Example(Function<SplittableRandom, float[]> input, int label, int hiddenFrom) {}

  /** Reads what {@link #putInto} stored under {@code name}. */
  public static Optional<Stack> from(Map<String, Tensor> stored, String name) {
    Map<String, Tensor> own = Tensor.under(name + "/", stored);
    return Optional.ofNullable(own.remove("shape"))
        .map(
            shape ->
                new Stack(
                    IntStream.range(0, shape.data().length)
                        .map(axis -> (int) shape.data()[axis])
                        .toArray(),
                    new Scaling(
                        requireNonNull(own.remove("centre")).data(),
                        requireNonNull(own.remove("factor")).data()),
                    own));
  }

  public static Scaling scalingOf(List<Example> examples, int channels) {
    return Scaling.fit(examples.size(), i -> examples.get(i).input().apply(AS_IT_IS), channels);
  }

  public void putInto(Map<String, Tensor> stored, String name) {
    weights.forEach((key, weight) -> stored.put(name + "/" + key, weight));
    stored.put(name + "/shape", Tensor.vector(shape.length, axis -> shape[axis]));
    stored.put(name + "/centre", Tensor.vector(scaling.centre()));
    stored.put(name + "/factor", Tensor.vector(scaling.factor()));
  }

  public int members() {
    return Layers.get(weights, "dense0.weight").shape()[0];
  }

  /** Trains every member on the log loss. */
  public Stack train(
      List<Example> examples,
      Descent descent,
      SplittableRandom random,
      Compute compute,
      IntConsumer afterStep) {
    Descent.Loss loss =
        (current, picked) -> {
          List<Example> batch = Arrays.stream(picked).mapToObj(examples::get).toList();
          return logLoss(
              Layers.logits(
                  current,
                  upload(batch.stream().map(one -> one.input().apply(random)).toList(), compute)),
              batch,
              compute);
        };
    return new Stack(
        shape, scaling, descent.run(weights, examples.size(), loss, random, compute, afterStep));
  }

  /** Each member's mean log loss on the examples that it may learn, summed over the members. */
  public static NDArray logLoss(NDArray logits, List<Example> batch, Compute compute) {
    int members = (int) logits.getShape().get(0);
    int classes = (int) logits.getShape().get(2);
    Tensor targets = Tensor.zeros(members, batch.size(), classes);
    for (int member = 0; member < members; member++) {
      for (int row = 0; row < batch.size(); row++) {
        Example example = batch.get(row);
        targets.data()[(member * batch.size() + row) * classes + example.label()] =
            example.hiddenFrom() == member ? 0 : -1f / batch.size();
      }
    }
    return logits.logSoftmax(2).mul(compute.upload(targets)).sum();
  }

  /** Gives each input's log-probabilities, of shape [members, classes]. */
  public Function<List<float[]>, List<float[]>> load(Compute compute) {
    Map<String, NDArray> uploaded = Layers.upload(weights, compute);
    return inputs ->
        Batches.map(
            inputs,
            BATCH,
            batch ->
                compute.scoped(
                    () ->
                        Tensor.of(
                                Layers.logits(uploaded, upload(batch, compute))
                                    .logSoftmax(2)
                                    .swapAxes(0, 1))
                            .rows()));
  }

  /** Scales a batch and uploads it into the current scope. */
  public NDArray upload(List<float[]> batch, Compute compute) {
    return compute.upload(Tensor.stack(batch.stream().map(scaling::apply).toList(), shape));
  }
}
