package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.mutarank.engine.gnn.internal.Pooling;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.tensor.Compute;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A chain of layers over {@code inputs} features, with an activation between each two.
 *
 * @param exceptions by a layer's number, another activation after it
 */
public record Architecture(
    int inputs,
    List<Layer> layers,
    Activation activation,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<Integer, Activation> exceptions) {
  public Architecture(int inputs, List<Layer> layers, Activation activation) {
    this(inputs, layers, activation, Map.of());
  }

  public static Architecture of(int inputs, Layer... layers) {
    return new Architecture(inputs, List.of(layers), Activation.RELU);
  }

  /** One output is the logit of the second of two classes. */
  public int classes() {
    return Math.max(2, layers.get(layers.size() - 1).outputs());
  }

  Activation after(int layer) {
    return exceptions.getOrDefault(layer, activation);
  }

  /**
   * The nearest one that can be trained from scratch here: without norms, and with means for
   * maxima.
   */
  public Architecture trainable() {
    return new Architecture(
        inputs,
        layers.stream()
            .filter(layer -> !(layer instanceof Layer.Norm))
            .map(
                layer ->
                    layer instanceof Layer.Max max
                        ? new Layer.Sage(
                            max.width(), max.bias(), max.normalize(), true, max.rootWeight())
                        : layer)
            .toList(),
        activation);
  }

  /** The radius of a node's receptive field. */
  public int hops() {
    return layers.stream().mapToInt(Layer::hops).sum();
  }

  /**
   * The logits of whole graphs, of shape [graphs, members, classes], in the current scope. Its
   * types are internal.
   */
  public NDArray pooledLogits(
      Map<String, NDArray> weights, List<SmallGraph> graphs, Pooling pooling, Compute compute) {
    return PooledPass.logits(this, weights, graphs, pooling, compute);
  }

  /** The most numbers that one row of one member holds at any point of a pass. */
  int widest() {
    return layers.stream()
        .mapToInt(layer -> layer.projections() * layer.projectionWidth())
        .max()
        .orElseThrow();
  }

  /** Every weight's name and shape, for a stack of {@code members} networks. */
  Map<String, int[]> weightShapes(int members) {
    Map<String, int[]> shapes = new LinkedHashMap<>();
    for (int index = 0; index < layers.size(); index++) {
      Layer layer = layers.get(index);
      int layerInputs = index == 0 ? inputs : layers.get(index - 1).outputs();
      for (int part = 0; part < layer.projections(); part++) {
        shapes.put(
            WeightNames.projection(index, part),
            new int[] {layerInputs, members, layer.projectionWidth()});
      }
      if (layer instanceof Layer.Gat gat) {
        shapes.put(
            WeightNames.sourceAttention(index), new int[] {members, gat.heads(), gat.width()});
        shapes.put(
            WeightNames.targetAttention(index), new int[] {members, gat.heads(), gat.width()});
      }
      if (layer instanceof Layer.Max max) {
        for (int part = 0; part < (max.rootWeight() ? 2 : 1); part++) {
          shapes.put(WeightNames.late(index, part), new int[] {layerInputs, members, max.width()});
        }
      }
      if (layer instanceof Layer.Norm) {
        shapes.put(WeightNames.scale(index), new int[] {members, layer.outputs()});
      }
      if (layer.bias()) {
        shapes.put(WeightNames.bias(index), new int[] {members, layer.outputs()});
      }
    }
    return shapes;
  }
}
