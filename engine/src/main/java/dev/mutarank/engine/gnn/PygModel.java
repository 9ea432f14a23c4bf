package dev.mutarank.engine.gnn;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.gnn.internal.Pooling;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Loads PyTorch Geometric weights from a safetensors file.
 *
 * @param layerOrder the layers' names in the order they run, or empty to infer it
 * @param settings {@code [LAYER.]KEY=VALUE} for what the tensors do not reveal
 */
public record PygModel(
    Path file, Activation activation, List<String> layerOrder, List<String> settings) {

  public static PygModel of(Path file) {
    return new PygModel(file, Activation.RELU, List.of(), List.of());
  }

  /** Reads the model and notes every assumption. */
  public Network load(Progress progress) {
    return load(ordered(readLayers()), settings, progress);
  }

  /** As above, for a classifier of whole graphs. Its type is internal. */
  public PooledNetwork loadPooled(Progress progress) {
    List<PygLayer> found = ordered(readLayers());
    Pooling pooling = PoolingSetting.of(found, settings);
    Network network =
        load(found, settings.stream().filter(one -> !PoolingSetting.isOne(one)).toList(), progress);
    progress.note(
        "Assuming %s pooling after layer %s (--set pool=mean, sum or max)"
            .formatted(
                pooling.readout().name().toLowerCase(Locale.ROOT),
                found.get(pooling.before() - 1).name()));
    return new PooledNetwork(network, pooling);
  }

  private Network load(List<PygLayer> found, List<String> settings, Progress progress) {
    List<Layer> layers = LayerSettings.apply(found, settings);
    Map<String, Tensor> weights = new HashMap<>();
    for (int i = 0; i < found.size(); i++) {
      PygLayer layer = found.get(i);
      if (i > 0 && layer.inputs() != layers.get(i - 1).outputs()) {
        throw new BadInputException(
            "%s: tensor %s has the wrong shape: it takes %d inputs but layer %s gives %d; check the model, give the order with --layers, or give its --predictions in place of --model"
                .formatted(
                    file,
                    quote(layer.firstWeightName()),
                    layer.inputs(),
                    quote(found.get(i - 1).name()),
                    layers.get(i - 1).outputs()));
      }
      layer.copyInto(weights, i, layers.get(i));
    }
    if (found.get(0).isNorm()) {
      throw new BadInputException(
          "%s: the norm %s follows no layer of its width, and a norm of the features themselves is not supported; give the order with --layers, or the model's --predictions"
              .formatted(file, quote(found.get(0).name())));
    }
    Map<Integer, Activation> exceptions = LayerSettings.activations(found, settings, activation);
    Architecture architecture =
        new Architecture(found.get(0).inputs(), List.copyOf(layers), activation, exceptions);
    if (layers.get(layers.size() - 1).outputs() == 1) {
      progress.note(
          "The model has one output, which is taken as the logit of the second of two classes");
    }
    for (int i = 0; i < found.size(); i++) {
      progress.note(
          "Layer "
              + found.get(i).name()
              + ": "
              + LayerSettings.describe(layers.get(i), found.get(i).inputs())
              + (exceptions.containsKey(i)
                  ? ", then activation=" + architecture.after(i).name().toLowerCase(Locale.ROOT)
                  : ""));
    }
    progress.note(
        "Assuming those settings (--set), that order (--layers) and %s between layers (--activation)"
            .formatted(activation.name().toLowerCase(Locale.ROOT)));
    return new Network(architecture, 1, weights);
  }

  private List<PygLayer> readLayers() {
    Map<String, Tensor> tensors = Safetensors.read(file);
    tensors.forEach(this::checkFinite);
    Map<String, Map<String, Tensor>> byLayer = PygModules.of(tensors);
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

  private List<PygLayer> ordered(List<PygLayer> byName) {
    if (layerOrder.isEmpty()) {
      return LayerOrder.infer(byName);
    }
    List<String> names = byName.stream().map(PygLayer::name).toList();
    if (layerOrder.size() != names.size() || !layerOrder.containsAll(names)) {
      throw new BadInputException(
          "--layers must list each layer of " + file + " once: " + String.join(",", names));
    }
    return layerOrder.stream().map(name -> byName.get(names.indexOf(name))).toList();
  }
}
