package dev.mutarank.engine.gnn;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads PyTorch Geometric weights from a safetensors file.
 *
 * @param layerOrder the layers' names in the order they run, or empty to infer it
 * @param settings {@code [LAYER.]KEY=VALUE} for what the tensors do not reveal
 */
public record PygModel(
    Path file, Activation activation, List<String> layerOrder, List<String> settings) {
  private static final Pattern TENSOR_NAME =
      Pattern.compile(
          "(?:(.*?)\\.)??((?:lin|lin_l|lin_r|lin_src|lin_dst|lins\\.\\d+)\\.(?:weight|bias)|[^.]+)");

  public static PygModel of(Path file) {
    return new PygModel(file, Activation.RELU, List.of(), List.of());
  }

  /** Reads the model and notes every assumption. */
  public Network load(Progress progress) {
    List<PygLayer> found = ordered(readLayers());
    List<Layer> layers = LayerSettings.apply(found, settings);
    Map<String, Tensor> weights = new HashMap<>();
    for (int i = 0; i < found.size(); i++) {
      PygLayer layer = found.get(i);
      if (i > 0 && layer.inputs() != layers.get(i - 1).outputs()) {
        throw new BadInputException(
            "%s: tensor %s has the wrong shape: it takes %d inputs but layer %s gives %d; check the model, or give the order with --layers"
                .formatted(
                    file,
                    quote(layer.firstWeightName()),
                    layer.inputs(),
                    quote(found.get(i - 1).name()),
                    layers.get(i - 1).outputs()));
      }
      layer.copyInto(weights, i);
    }
    Architecture architecture =
        new Architecture(found.get(0).inputs(), List.copyOf(layers), activation);
    if (architecture.classes() < 2) {
      throw new BadInputException(
          file + " has one output; a classifier needs one output per class");
    }
    for (int i = 0; i < found.size(); i++) {
      progress.note(
          "Layer "
              + found.get(i).name()
              + ": "
              + LayerSettings.describe(layers.get(i), found.get(i).inputs()));
    }
    progress.note(
        "Assuming those settings (--set), that order (--layers) and %s between layers (--activation)"
            .formatted(activation.name().toLowerCase(Locale.ROOT)));
    return new Network(architecture, 1, weights);
  }

  private List<PygLayer> readLayers() {
    Map<String, Map<String, Tensor>> byLayer =
        new TreeMap<>(Comparator.comparing(PygModel::paddedNumbers).thenComparing(name -> name));
    Safetensors.read(file)
        .forEach(
            (name, tensor) -> {
              checkFinite(name, tensor);
              Matcher parts = TENSOR_NAME.matcher(name);
              boolean split = parts.matches();
              String layer = split && parts.group(1) != null ? parts.group(1) : "";
              String part = split ? parts.group(2) : name;
              // At the top level, "lin.weight" is a Linear layer named "lin".
              int dot = layer.isEmpty() ? part.lastIndexOf('.') : -1;
              byLayer
                  .computeIfAbsent(dot < 0 ? layer : part.substring(0, dot), key -> new HashMap<>())
                  .put(part.substring(dot + 1), tensor);
            });
    if (byLayer.isEmpty()) {
      throw new BadInputException(file + " holds no tensors; save the model's state_dict");
    }
    return byLayer.entrySet().stream()
        .map(entry -> new PygLayer(file, entry.getKey(), entry.getValue()))
        .toList();
  }

  private void checkFinite(String name, Tensor tensor) {
    for (float value : tensor.data()) {
      if (!Float.isFinite(value)) {
        throw new BadInputException(
            "%s: tensor %s holds %s; use weights from before training diverged"
                .formatted(file, quote(name), value));
      }
    }
  }

  /** Sorts "conv10" after "conv9". */
  private static String paddedNumbers(String name) {
    return Pattern.compile("\\d+")
        .matcher(name)
        .replaceAll(
            number -> "0".repeat(Math.max(0, 9 - number.group().length())) + number.group());
  }

  private List<PygLayer> ordered(List<PygLayer> byName) {
    if (layerOrder.isEmpty()) {
      return chainedByShape(byName).orElse(byName);
    }
    List<String> names = byName.stream().map(PygLayer::name).toList();
    if (layerOrder.size() != names.size() || !layerOrder.containsAll(names)) {
      throw new BadInputException(
          "--layers must list each layer of " + file + " once: " + String.join(",", names));
    }
    return layerOrder.stream().map(name -> byName.get(names.indexOf(name))).toList();
  }

  /** Orders layers so that each takes what the last gave. Names break ties. */
  private static Optional<List<PygLayer>> chainedByShape(List<PygLayer> byName) {
    for (PygLayer first : byName) {
      List<PygLayer> chain = new ArrayList<>(List.of(first));
      List<PygLayer> left = new ArrayList<>(byName);
      left.remove(first);
      while (!left.isEmpty()) {
        int width = chain.get(chain.size() - 1).layer().outputs();
        Optional<PygLayer> next =
            left.stream()
                .filter(layer -> layer.inputs() == width)
                .min(
                    Comparator.comparing(
                        layer ->
                            left.size() > 1
                                && left.stream()
                                    .noneMatch(
                                        after ->
                                            after != layer
                                                && after.inputs() == layer.layer().outputs())));
        if (next.isEmpty()) {
          break;
        }
        chain.add(next.get());
        left.remove(next.get());
      }
      if (left.isEmpty()) {
        return Optional.of(chain);
      }
    }
    return Optional.empty();
  }
}
