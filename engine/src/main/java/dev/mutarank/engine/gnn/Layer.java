package dev.mutarank.engine.gnn;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/**
 * One layer's settings. The arithmetic is that of the PyTorch Geometric layer of the same name.
 *
 * <p>Every layer but a norm first projects its input linearly, once per node, and only then passes
 * messages. That order lets the first layer's projection be cached and scaled.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Layer.Gcn.class, name = "gcn"),
  @JsonSubTypes.Type(value = Layer.Gat.class, name = "gat"),
  @JsonSubTypes.Type(value = Layer.Sage.class, name = "sage"),
  @JsonSubTypes.Type(value = Layer.Tag.class, name = "tag"),
  @JsonSubTypes.Type(value = Layer.Appnp.class, name = "appnp"),
  @JsonSubTypes.Type(value = Layer.Linear.class, name = "linear"),
  @JsonSubTypes.Type(value = Layer.Max.class, name = "max"),
  @JsonSubTypes.Type(value = Layer.Norm.class, name = "norm")
})
public sealed interface Layer {

  /** The {@code out_channels} of the layer; for attention, of one head. */
  int width();

  boolean bias();

  /** How many numbers it gives per node. */
  default int outputs() {
    return width();
  }

  /** How many separate projections of its input it takes. */
  default int projections() {
    return 1;
  }

  default int projectionWidth() {
    return width();
  }

  /** How many edges away it looks. */
  default int hops() {
    return 1;
  }

  default boolean readsSourceDegrees() {
    return false;
  }

  /** {@code GCNConv}. Self loops are added only as part of normalizing. */
  record Gcn(int width, boolean bias, boolean selfLoops, boolean normalize, boolean improved)
      implements Layer {
    public static Gcn of(int width) {
      return new Gcn(width, true, true, true, false);
    }

    @Override
    public boolean readsSourceDegrees() {
      return normalize;
    }
  }

  /**
   * {@code GATConv}; its heads are joined side by side with {@code concat}, and averaged without.
   */
  record Gat(
      int width, boolean bias, boolean selfLoops, int heads, boolean concat, float negativeSlope)
      implements Layer {
    public static Gat of(int width, int heads) {
      return new Gat(width, true, true, heads, true, 0.2f);
    }

    @Override
    public int outputs() {
      return concat ? width * heads : width;
    }

    @Override
    public int projectionWidth() {
      return width * heads;
    }
  }

  /**
   * {@code SAGEConv}.
   *
   * @param normalize whether each output is scaled to length one
   * @param mean whether neighbours are averaged, and not summed
   * @param rootWeight whether the node's own features are added
   */
  record Sage(int width, boolean bias, boolean normalize, boolean mean, boolean rootWeight)
      implements Layer {
    public static Sage of(int width) {
      return new Sage(width, true, false, true, true);
    }

    @Override
    public int projections() {
      return rootWeight ? 2 : 1;
    }
  }

  /** {@code TAGConv} with {@code K = hops}. */
  record Tag(int width, boolean bias, boolean normalize, int hops) implements Layer {
    public static Tag of(int width, int hops) {
      return new Tag(width, true, true, hops);
    }

    @Override
    public int projections() {
      return hops + 1;
    }

    @Override
    public boolean readsSourceDegrees() {
      return normalize;
    }
  }

  /**
   * A linear map, then {@code APPNP} with {@code K = hops} and {@code alpha = teleport}, then the
   * bias.
   */
  record Appnp(int width, boolean bias, int hops, float teleport) implements Layer {
    @Override
    public boolean readsSourceDegrees() {
      return true;
    }
  }

  /**
   * {@code SAGEConv} with {@code aggr="max"}. A maximum must come before the weights, so its
   * projection is the identity.
   */
  record Max(int inputs, int width, boolean bias, boolean normalize, boolean rootWeight)
      implements Layer {
    @Override
    public int projectionWidth() {
      return inputs;
    }
  }

  /** Batch norm in eval mode, which is a scale and a shift; or with {@code perNode}, layer norm. */
  record Norm(int width, boolean perNode) implements Layer {
    static final float EPSILON = 1e-5f;

    @Override
    public boolean bias() {
      return true;
    }

    @Override
    public int projections() {
      return 0;
    }

    @Override
    public int hops() {
      return 0;
    }
  }

  /** A layer that ignores edges. */
  record Linear(int width, boolean bias) implements Layer {
    public static Linear of(int width) {
      return new Linear(width, true);
    }

    @Override
    public int hops() {
      return 0;
    }
  }
}
