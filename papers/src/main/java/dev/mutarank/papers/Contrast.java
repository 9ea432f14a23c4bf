package dev.mutarank.papers;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.Activation;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * LongTest's contrastive network: three sigmoid layers that bring the model's mistakes together,
 * and away from its right answers.
 */
record Contrast(Map<String, Tensor> weights) {
  private static final int LAYERS = 3;
  private static final int WIDTH = 128;
  private static final int EPOCHS = 20;
  private static final int BATCH = 64;
  private static final double MARGIN = 3;

  private record Pair(float[] first, float[] second, boolean same) {}

  static Contrast fit(Rows rows, SplittableRandom random, Compute compute) {
    List<Pair> pairs = pairs(rows, random);
    Descent descent =
        new Descent(EPOCHS * ((pairs.size() + BATCH - 1) / BATCH), BATCH, 0.001f, 0, false);
    Map<String, Tensor> start = Layers.dense(1, random, rows.width(), WIDTH, WIDTH, WIDTH);
    Descent.Loss loss =
        (weights, picked) ->
            meanLoss(weights, Arrays.stream(picked).mapToObj(pairs::get).toList(), compute);
    return new Contrast(descent.run(start, pairs.size(), loss, random, compute, step -> {}));
  }

  /** Each row is paired once with a mistake and once with a right answer, never with itself. */
  private static List<Pair> pairs(Rows rows, SplittableRandom random) {
    Map<Boolean, List<Integer>> sides =
        IntStream.range(0, rows.size())
            .boxed()
            .collect(Collectors.partitioningBy(row -> rows.targets()[row]));
    List<Pair> pairs = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      for (boolean wrong : new boolean[] {true, false}) {
        List<Integer> side = requireNonNull(sides.get(wrong));
        int drawn = random.nextInt(side.size());
        int partner = side.get(side.get(drawn) == row ? (drawn + 1) % side.size() : drawn);
        if (partner != row) {
          boolean same = wrong == rows.targets()[row];
          pairs.add(new Pair(rows.features().get(row), rows.features().get(partner), same));
        }
      }
    }
    return pairs;
  }

  private static NDArray meanLoss(Map<String, NDArray> weights, List<Pair> batch, Compute compute) {
    NDArray first = embed(weights, batch.stream().map(Pair::first).toList(), compute);
    NDArray second = embed(weights, batch.stream().map(Pair::second).toList(), compute);
    NDArray squares = first.sub(second).square().sum(new int[] {2});
    NDArray distances = squares.add(compute.scalar(1e-7)).sqrt();
    NDArray same = compute.upload(Tensor.vector(batch.size(), i -> batch.get(i).same() ? 1 : 0));
    return loss(distances, same, compute).mean();
  }

  /**
   * Per pair, the squared distance where {@code same} is 1, and else the square of what it lacks to
   * the margin.
   */
  static NDArray loss(NDArray distances, NDArray same, Compute compute) {
    NDArray pull = distances.square().mul(same);
    NDArray shortfall = Activation.relu(compute.scalar(MARGIN).sub(distances));
    return pull.add(shortfall.square().mul(same.onesLike().sub(same)));
  }

  /** Embeds a vector in plain Java, since the topology scores without native libraries. */
  float[] apply(float[] vector) {
    float[] values = vector;
    for (int layer = 0; layer < LAYERS; layer++) {
      float[] weight = Layers.get(weights, "dense" + layer + ".weight").data();
      float[] sums = Layers.get(weights, "dense" + layer + ".bias").data().clone();
      for (int in = 0; in < values.length; in++) {
        for (int out = 0; out < WIDTH; out++) {
          sums[out] += values[in] * weight[in * WIDTH + out];
        }
      }
      values = Tensor.vector(WIDTH, out -> 1 / (1 + Math.exp(-sums[out]))).data();
    }
    return values;
  }

  private static NDArray embed(
      Map<String, NDArray> weights, List<float[]> inputs, Compute compute) {
    NDArray values = compute.upload(Tensor.stack(inputs, inputs.get(0).length));
    for (int layer = 0; layer < LAYERS; layer++) {
      values = Activation.sigmoid(Layers.dense(weights, "dense" + layer, values));
    }
    return values;
  }
}
