package dev.mutarank.engine.sequence;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs {@link RecurrentWeights} as PyTorch does, on sequences of any lengths, and shows every step.
 */
final class Recurrent {
  /** Padded steps per pass. */
  private static final int BATCH_STEPS = 8_192;

  private final RecurrentWeights weights;
  private final Readout readout;
  private final Compute compute;
  private final Map<Tensor, NDArray> uploaded = new HashMap<>();

  /**
   * One sequence's pass.
   *
   * @param hidden what the last linear layer reads
   * @param layers per layer, its outputs of shape [steps, nodes]
   */
  record Pass(float[] outputs, float[] hidden, List<Tensor> layers) {}

  Recurrent(RecurrentWeights weights, Readout readout, Compute compute) {
    this.weights = weights;
    this.readout = readout;
    this.compute = compute;
    Stream.concat(
            weights.layers().stream()
                .flatMap(List::stream)
                .flatMap(one -> Stream.of(one.input(), one.state())),
            weights.head().stream())
        .forEach(
            linear -> {
              uploaded.put(
                  linear.weight(), compute.keep(compute.upload(linear.weight().transpose())));
              uploaded.put(linear.bias(), compute.keep(compute.upload(linear.bias())));
            });
  }

  /** What {@code keep} takes of each pass, in order. Sequences of like length run together. */
  <R> List<R> run(List<Tensor> sequences, Function<Pass, R> keep) {
    List<Integer> longestFirst =
        IntStream.range(0, sequences.size())
            .boxed()
            .sorted(Comparator.comparing(i -> -sequences.get(i).shape()[0]))
            .toList();
    Map<Integer, R> kept = new TreeMap<>();
    while (kept.size() < sequences.size()) {
      int start = kept.size();
      int count = Math.max(1, BATCH_STEPS / sequences.get(longestFirst.get(start)).shape()[0]);
      List<Integer> batch = longestFirst.subList(start, Math.min(sequences.size(), start + count));
      Iterator<Pass> passes =
          compute.scoped(() -> pass(batch.stream().map(sequences::get).toList())).iterator();
      batch.forEach(i -> kept.put(i, keep.apply(passes.next())));
    }
    return List.copyOf(kept.values());
  }

  private List<Pass> pass(List<Tensor> batch) {
    int steps = batch.get(0).shape()[0];
    NDArray values =
        compute.upload(
            Tensor.stack(
                batch.stream()
                    .map(one -> Arrays.copyOf(one.data(), steps * weights.inputs()))
                    .toList(),
                steps,
                weights.inputs()));
    NDList present =
        compute
            .upload(
                Tensor.vector(
                        steps * batch.size(),
                        i -> i / batch.size() < batch.get(i % batch.size()).shape()[0] ? 1 : 0)
                    .reshape(steps * batch.size(), 1))
            .split(steps, 0);
    List<Tensor> layers = new ArrayList<>();
    for (List<RecurrentWeights.Direction> layer : weights.layers()) {
      NDArray forward = sweep(layer.get(0), values, present, false);
      values =
          layer.size() == 1
              ? forward
              : forward.concat(sweep(layer.get(1), values, present, true), 2);
      layers.add(Tensor.of(values));
    }
    List<List<Tensor>> byInput =
        IntStream.range(0, batch.size())
            .mapToObj(
                i ->
                    layers.stream()
                        .map(layer -> unpadded(layer, i, batch.get(i).shape()[0]))
                        .toList())
            .toList();
    List<RecurrentWeights.Direction> top = weights.layers().get(layers.size() - 1);
    NDArray hidden =
        compute.upload(
            Tensor.stack(
                byInput.stream()
                    .map(
                        own ->
                            readout.of(
                                own.get(own.size() - 1).rows(),
                                (top.size() - 1) * top.get(0).hidden()))
                    .toList(),
                weights.head().get(0).inputs()));
    for (RecurrentWeights.Linear linear : weights.head().subList(0, weights.head().size() - 1)) {
      hidden = Activation.relu(apply(linear, hidden));
    }
    Tensor outputs = Tensor.of(apply(weights.head().get(weights.head().size() - 1), hidden));
    Tensor read = Tensor.of(hidden);
    return IntStream.range(0, batch.size())
        .mapToObj(i -> new Pass(outputs.row(i), read.row(i), byInput.get(i)))
        .toList();
  }

  /**
   * Padding comes last, so only a backward sweep must keep its state at zero there. Sums and
   * products are taken in place, since a new array costs more than either.
   */
  private NDArray sweep(
      RecurrentWeights.Direction cell, NDArray inputs, NDList present, boolean backward) {
    int steps = present.size();
    long batch = inputs.getShape().get(0);
    NDList driven =
        apply(cell.input(), inputs.swapAxes(0, 1).reshape(steps * batch, -1)).split(steps, 0);
    NDArray state = compute.manager().zeros(new Shape(batch, cell.hidden()));
    NDArray memory = state;
    NDArray[] outputs = new NDArray[steps];
    for (int done = 0; done < steps; done++) {
      int step = backward ? steps - 1 - done : done;
      if (cell.isLstm()) {
        NDList gates = apply(cell.state(), state).addi(driven.get(step)).split(4, 1);
        memory =
            Activation.sigmoid(gates.get(1))
                .muli(memory)
                .addi(Activation.sigmoid(gates.get(0)).muli(gates.get(2).tanh()));
        memory = backward ? memory.muli(present.get(step)) : memory;
        state = Activation.sigmoid(gates.get(3)).muli(memory.tanh());
      } else {
        NDList in = driven.get(step).split(3, 1);
        NDList own = apply(cell.state(), state).split(3, 1);
        NDArray reset = Activation.sigmoid(own.get(0).add(in.get(0)));
        NDArray fresh = reset.muli(own.get(2)).addi(in.get(2)).tanh();
        state = Activation.sigmoid(own.get(1).add(in.get(1))).muli(state.sub(fresh)).addi(fresh);
        state = backward ? state.muli(present.get(step)) : state;
      }
      outputs[step] = state;
    }
    return NDArrays.stack(new NDList(outputs), 1);
  }

  private NDArray apply(RecurrentWeights.Linear linear, NDArray inputs) {
    return inputs
        .matMul(requireNonNull(uploaded.get(linear.weight())))
        .addi(requireNonNull(uploaded.get(linear.bias())));
  }

  private static Tensor unpadded(Tensor layer, int input, int steps) {
    int nodes = layer.shape()[2];
    int start = input * layer.shape()[1] * nodes;
    return new Tensor(
        new int[] {steps, nodes}, Arrays.copyOfRange(layer.data(), start, start + steps * nodes));
  }
}
