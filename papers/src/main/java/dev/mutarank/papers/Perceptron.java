package dev.mutarank.papers;

import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A network with one hidden layer and GraphPrior's settings, as plain arrays.
 *
 * @param intercept with the units' outputs, it sums to the log-odds of a mistake
 */
record Perceptron(List<Unit> units, double intercept) implements MistakeModel {
  private static final int HIDDEN = 8;
  private static final int EPOCHS = 20;
  private static final int BATCH = 64;
  private static final float RATE = 0.01f;

  /** A hidden unit with ReLU, and its weight in the log-odds. */
  record Unit(float[] weights, double bias, double outputWeight) {
    double output(float[] features) {
      double sum = bias;
      for (int i = 0; i < weights.length; i++) {
        sum += weights[i] * features[i];
      }
      return outputWeight * Math.max(0, sum);
    }
  }

  static Perceptron fit(Rows rows, SplittableRandom random, Compute compute) {
    List<Stack.Example> examples =
        IntStream.range(0, rows.size())
            .mapToObj(
                i ->
                    new Stack.Example(
                        unused -> rows.features().get(i), rows.targets()[i] ? 1 : 0, -1))
            .toList();
    Stack untrained =
        new Stack(
            new int[] {rows.width()},
            Scaling.NONE,
            Layers.dense(1, random, rows.width(), HIDDEN, 2));
    int steps = EPOCHS * ((rows.size() + BATCH - 1) / BATCH);
    Descent descent = new Descent(steps, BATCH, RATE, 0, false);
    return of(untrained.train(examples, descent, random, compute, step -> {}).weights());
  }

  /** The log-odds are the second logit less the first. */
  static Perceptron of(Map<String, Tensor> weights) {
    Tensor inward = Layers.get(weights, "dense0.weight").first().transpose();
    float[] biases = Layers.get(weights, "dense0.bias").data();
    Tensor outward = Layers.get(weights, "dense1.weight").first();
    float[] logits = Layers.get(weights, "dense1.bias").data();
    return new Perceptron(
        IntStream.range(0, biases.length)
            .mapToObj(
                i -> new Unit(inward.row(i), biases[i], outward.row(i)[1] - outward.row(i)[0]))
            .toList(),
        logits[1] - logits[0]);
  }

  @Override
  public double probability(float[] features) {
    double logOdds = intercept + units.stream().mapToDouble(unit -> unit.output(features)).sum();
    return 1 / (1 + Math.exp(-logOdds));
  }

  @Override
  public void check(int features) throws IOException {
    if (!units.stream().allMatch(unit -> unit != null && unit.weights().length == features)) {
      throw new IOException("its weights are for other features");
    }
  }
}
