package dev.mutarank.engine.gnn;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A chain of layers over {@code inputs} features, with an activation between each two. */
public record Architecture(int inputs, List<Layer> layers, Activation activation) {

  public static Architecture of(int inputs, Layer... layers) {
    return new Architecture(inputs, List.of(layers), Activation.RELU);
  }

  public int classes() {
    return layers.get(layers.size() - 1).outputs();
  }

  /** The radius of a node's receptive field. */
  public int hops() {
    return layers.stream().mapToInt(Layer::hops).sum();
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
      if (layer.bias()) {
        shapes.put(WeightNames.bias(index), new int[] {members, layer.outputs()});
      }
    }
    return shapes;
  }
}
