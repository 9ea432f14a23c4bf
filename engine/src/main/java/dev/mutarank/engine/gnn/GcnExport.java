package dev.mutarank.engine.gnn;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.tensor.Tensor;
import java.util.HashMap;
import java.util.Map;

/**
 * Names a GCN's weights as PyTorch Geometric does, so that it can stand in for a user's model file.
 */
public final class GcnExport {
  private GcnExport() {}

  /** The {@code state_dict} of one network of {@link Layer.Gcn} layers with biases. */
  public static Map<String, Tensor> stateDict(Network network) {
    Map<String, Tensor> tensors = new HashMap<>();
    for (int layer = 0; layer < network.architecture().layers().size(); layer++) {
      Tensor weight = requireNonNull(network.weights().get(WeightNames.projection(layer, 0)));
      Tensor bias = requireNonNull(network.weights().get(WeightNames.bias(layer)));
      String name = "conv" + (layer + 1);
      tensors.put(
          name + ".lin.weight", weight.reshape(weight.shape()[0], weight.shape()[2]).transpose());
      tensors.put(name + ".bias", bias.reshape(bias.data().length));
    }
    return tensors;
  }
}
