package dev.mutarank.engine.node;

import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The settings that NodeRank's model mutants change. Like the authors' code, they touch only the
 * first layer.
 */
public enum ModelSetting {
  /** LAB: the bias goes on or off. */
  BIAS,
  /** NS: attention's negative slope is halved. */
  NEGATIVE_SLOPE,
  /** CMA: attention gains a head. */
  HEADS,
  /** CON: heads are averaged where they were concatenated, and the other way round. */
  CONCAT,
  /** ASL: self loops go on or off. */
  SELF_LOOPS,
  /** ALC: normalization goes on or off. */
  NORMALIZE,
  /** ALC: GCN's self loops count twice, or once. */
  IMPROVED,
  /** HC: the hidden layer gains a channel. */
  WIDTH;

  /** The changed architecture; empty where its first layer has no such setting. */
  public Optional<Architecture> change(Architecture architecture) {
    List<Layer> layers = new ArrayList<>(architecture.layers());
    layers.set(0, change(layers.get(0)));
    Architecture changed =
        new Architecture(architecture.inputs(), List.copyOf(layers), architecture.activation());
    return Optional.of(changed)
        .filter(
            mutant ->
                !mutant.equals(architecture)
                    && mutant.layers().get(layers.size() - 1).outputs()
                        == architecture.layers().get(layers.size() - 1).outputs());
  }

  private Layer change(Layer layer) {
    int width = layer.width() + (this == WIDTH ? 1 : 0);
    boolean bias = layer.bias() ^ (this == BIAS);
    if (layer instanceof Layer.Gcn l) {
      return new Layer.Gcn(
          width,
          bias,
          l.selfLoops() ^ (this == SELF_LOOPS),
          l.normalize() ^ (this == NORMALIZE),
          l.improved() ^ (this == IMPROVED));
    } else if (layer instanceof Layer.Gat l) {
      return new Layer.Gat(
          width,
          bias,
          l.selfLoops() ^ (this == SELF_LOOPS),
          l.heads() + (this == HEADS ? 1 : 0),
          l.concat() ^ (this == CONCAT),
          l.negativeSlope() / (this == NEGATIVE_SLOPE ? 2 : 1));
    } else if (layer instanceof Layer.Sage l) {
      return new Layer.Sage(
          width, bias, l.normalize() ^ (this == NORMALIZE), l.mean(), l.rootWeight());
    } else if (layer instanceof Layer.Tag l) {
      return new Layer.Tag(width, bias, l.normalize() ^ (this == NORMALIZE), l.hops());
    } else if (layer instanceof Layer.Appnp l) {
      return new Layer.Appnp(width, bias, l.hops(), l.teleport());
    }
    return new Layer.Linear(width, bias);
  }
}
