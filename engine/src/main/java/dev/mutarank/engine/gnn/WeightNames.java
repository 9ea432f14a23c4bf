package dev.mutarank.engine.gnn;

/** The names of a {@link Network}'s weights, as bundles store them. */
final class WeightNames {
  private WeightNames() {}

  static String projection(int layer, int part) {
    return layer + ".projection" + part;
  }

  static String bias(int layer) {
    return layer + ".bias";
  }

  static String sourceAttention(int layer) {
    return layer + ".attention_source";
  }

  static String targetAttention(int layer) {
    return layer + ".attention_target";
  }
}
