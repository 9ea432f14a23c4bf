package dev.mutarank.engine.sequence;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A PyTorch LSTM or GRU classifier, as its tensors' names and shapes reveal it.
 *
 * @param layers per layer, one direction or two
 * @param head linear layers, with ReLU between
 */
record RecurrentWeights(
    Optional<Tensor> embedding, List<List<Direction>> layers, List<Linear> head) {
  /** A weight of shape [outputs, inputs], and its bias. */
  record Linear(Tensor weight, Tensor bias) {
    int inputs() {
      return weight.shape()[1];
    }

    int outputs() {
      return weight.shape()[0];
    }
  }

  /** The gates' weights on the input and on the state. */
  record Direction(Linear input, Linear state) {
    int hidden() {
      return state.inputs();
    }

    boolean isLstm() {
      return state.outputs() == 4 * hidden();
    }
  }

  /**
   * @throws BadInputException if the file is anything else, or has a tensor that is not used
   */
  static RecurrentWeights read(ModelFile file) {
    Map<String, Tensor> left = new TreeMap<>(Safetensors.read(file.bytes(), file.name()));
    String first = "weight_ih_l0";
    String prefix =
        left.keySet().stream()
            .filter(name -> name.endsWith(first))
            .map(name -> name.substring(0, name.length() - first.length()))
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInputException(
                        file.name()
                            + " has no tensor named "
                            + first
                            + ", so it is no nn.LSTM or nn.GRU; give its --predictions in place of --model"));
    List<List<Direction>> layers = new ArrayList<>();
    for (int layer = 0; left.containsKey(prefix + "weight_ih_l" + layer); layer++) {
      layers.add(
          Stream.of("_l" + layer, "_l" + layer + "_reverse")
              .filter(end -> left.containsKey(prefix + "weight_ih" + end))
              .map(
                  end ->
                      new Direction(
                          take(left, prefix + "weight_ih" + end, file),
                          take(left, prefix + "weight_hh" + end, file)))
              .toList());
    }
    List<Direction> top = layers.get(layers.size() - 1);
    int inputs = layers.get(0).get(0).input().inputs();
    Optional<Tensor> embedding =
        left.keySet().stream()
            .filter(
                name ->
                    name.matches("(?i).*(emb|enc|tok).*weight") && !left.containsKey(biasOf(name)))
            .filter(name -> isMatrix(left, name, inputs))
            .findFirst()
            .map(left::remove);
    RecurrentWeights weights =
        new RecurrentWeights(embedding, layers, head(left, top.size() * top.get(0).hidden(), file));
    if (!left.isEmpty() || weights.head.isEmpty() || !weights.fitTogether()) {
      throw new BadInputException(
          "%s is not an optional embedding, one LSTM or GRU and linear layers%s; give its --predictions in place of --model"
              .formatted(
                  file.name(),
                  left.keySet().stream()
                      .findFirst()
                      .map(name -> ": " + quote(name) + " fits nowhere")
                      .orElse("")));
    }
    return weights;
  }

  /** The values of one step, after any embedding. */
  int inputs() {
    return layers.get(0).get(0).input().inputs();
  }

  String describe() {
    Direction first = layers.get(0).get(0);
    return "%s%s%s with %d layer(s) of %d, on %s, then %d linear layer(s)"
        .formatted(
            embedding.isPresent() ? "an embedding, then " : "",
            layers.get(0).size() == 2 ? "a two-way " : first.isLstm() ? "an " : "a ",
            first.isLstm() ? "LSTM" : "GRU",
            layers.size(),
            first.hidden(),
            embedding
                .map(table -> table.shape()[0] + " tokens")
                .orElse(inputs() + " values a step"),
            head.size());
  }

  private boolean fitTogether() {
    int width = inputs();
    for (List<Direction> layer : layers) {
      for (Direction one : layer) {
        if (one.input().inputs() != width
            || one.input().outputs() != one.state().outputs()
            || (!one.isLstm() && one.state().outputs() != 3 * one.hidden())) {
          return false;
        }
      }
      width = layer.stream().mapToInt(Direction::hidden).sum();
    }
    return true;
  }

  /** By shape, then by name. A square layer goes before one that narrows. */
  private static List<Linear> head(Map<String, Tensor> left, int width, ModelFile file) {
    return left.keySet().stream()
        .filter(name -> name.endsWith("weight") && isMatrix(left, name, width))
        .min(Comparator.comparing(name -> requireNonNull(left.get(name)).shape()[0] != width))
        .map(name -> take(left, name, file))
        .map(
            layer ->
                Stream.concat(Stream.of(layer), head(left, layer.outputs(), file).stream())
                    .toList())
        .orElse(List.of());
  }

  private static boolean isMatrix(Map<String, Tensor> left, String name, int columns) {
    int[] shape = requireNonNull(left.get(name)).shape();
    return shape.length == 2 && shape[1] == columns;
  }

  private static Linear take(Map<String, Tensor> left, String name, ModelFile file) {
    Tensor weight = left.remove(name);
    Tensor bias = left.remove(biasOf(name));
    if (weight == null
        || weight.shape().length != 2
        || (bias != null && bias.data().length != weight.shape()[0])) {
      throw new BadInputException(
          file.name()
              + ": "
              + quote(name)
              + " is missing or has the wrong shape; save the whole model again");
    }
    return new Linear(weight, bias == null ? Tensor.zeros(weight.shape()[0]) : bias);
  }

  private static String biasOf(String weight) {
    return weight.replaceFirst("weight(?=[^.]*$)", "bias");
  }
}
