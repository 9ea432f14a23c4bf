package dev.mutarank.engine.gnn;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A stack of networks of one architecture, which train and run as one wide tensor pass. A user's
 * model is a stack of one.
 */
public record Network(Architecture architecture, int members, Map<String, Tensor> weights) {
  public Network {
    Map<String, int[]> expected = architecture.weightShapes(members);
    if (!expected.keySet().equals(weights.keySet())) {
      throw new IllegalArgumentException(
          "weights " + weights.keySet() + " should be " + expected.keySet());
    }
    expected.forEach(
        (name, shape) -> {
          if (!Arrays.equals(shape, requireNonNull(weights.get(name)).shape())) {
            throw new IllegalArgumentException(
                "weight " + name + " should be " + Arrays.toString(shape));
          }
        });
  }

  /** Untrained networks: Glorot-uniform weights and zero biases. */
  public static Network random(Architecture architecture, int members, SplittableRandom random) {
    Map<String, Tensor> weights = new HashMap<>();
    architecture
        .weightShapes(members)
        .forEach(
            (name, shape) -> {
              float[] values = new float[Math.toIntExact(Tensor.size(shape))];
              boolean isBias = shape.length == 2;
              if (!isBias) {
                float bound =
                    (float) Math.sqrt(6.0 / (values.length / members / shape[2] + shape[2]));
                for (int i = 0; i < values.length; i++) {
                  values[i] = (2 * random.nextFloat() - 1) * bound;
                }
              }
              weights.put(name, new Tensor(shape, values));
            });
    return new Network(architecture, members, weights);
  }

  /** Stands in where there is no model: it gives every class the same probability. */
  public static Network blank(int inputs, int classes) {
    return new Network(
        Architecture.of(inputs, new Layer.Linear(classes, false)),
        1,
        Map.of(
            WeightNames.projection(0, 0),
            new Tensor(new int[] {inputs, 1, classes}, new float[inputs * classes])));
  }

  public boolean isBlank() {
    return weights.size() == 1
        && weights.values().stream()
            .allMatch(weight -> Arrays.equals(weight.data(), new float[weight.data().length]));
  }

  /** One member, as a stack of one. */
  Network member(int index) {
    Map<String, Tensor> own = new HashMap<>();
    architecture
        .weightShapes(1)
        .forEach(
            (name, shape) -> {
              // Only weights that multiply a state have their inputs before their members.
              int blocks = WeightNames.isMatrix(name) ? shape[0] : 1;
              Tensor slice = Tensor.zeros(shape);
              int width = slice.data().length / blocks;
              for (int block = 0; block < blocks; block++) {
                System.arraycopy(
                    requireNonNull(weights.get(name)).data(),
                    (block * members + index) * width,
                    slice.data(),
                    block * width,
                    width);
              }
              own.put(name, slice);
            });
    return new Network(architecture, 1, own);
  }
}
