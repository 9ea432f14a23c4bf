package dev.mutarank.engine.rank;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** A sum of regression trees in plain arrays, so that scoring needs no native library. */
public record Trees(List<Tree> trees) {
  public static final Trees NONE = new Trees(List.of());

  /**
   * One tree; node 0 is the root, and children come after their parent.
   *
   * @param feature per node, the feature that it tests, or -1 for a leaf
   * @param value per node, the threshold, or the leaf's output
   * @param below per node, the child for features under the threshold
   * @param above per node, the child for the rest
   */
  public record Tree(int[] feature, float[] value, int[] below, int[] above) {

    float output(float[] features) {
      int node = 0;
      while (feature[node] >= 0) {
        node = features[feature[node]] < value[node] ? below[node] : above[node];
      }
      return value[node];
    }

    boolean isSound(int features) {
      int size = feature.length;
      return size > 0
          && value.length == size
          && below.length == size
          && above.length == size
          && IntStream.range(0, size)
              .allMatch(
                  node ->
                      Float.isFinite(value[node])
                          && (feature[node] < 0
                              || (feature[node] < features
                                  && Math.min(below[node], above[node]) > node
                                  && Math.max(below[node], above[node]) < size)));
    }
  }

  public double sum(float[] features) {
    double sum = 0;
    for (Tree tree : trees) {
      sum += tree.output(features);
    }
    return sum;
  }

  /** Returns itself if every path ends in a leaf and reads only the first {@code features}. */
  public Trees checked(int features) throws IOException {
    if (!trees.stream().allMatch(tree -> tree != null && tree.isSound(features))) {
      throw new IOException("a tree is malformed");
    }
    return this;
  }
}
