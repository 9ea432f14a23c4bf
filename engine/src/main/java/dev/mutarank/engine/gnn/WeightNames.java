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

  /** A weight that is applied after neighbours are gathered. */
  static String late(int layer, int part) {
    return layer + ".late" + part;
  }

  static String scale(int layer) {
    return layer + ".scale";
  }

  static boolean isMatrix(String name) {
    return name.contains(".projection") || name.contains(".late");
  }
}
