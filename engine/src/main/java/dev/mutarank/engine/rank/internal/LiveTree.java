package dev.mutarank.engine.rank.internal;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One live mutant: an extremely randomized tree (Geurts et al. 2006) on an input's vector and age.
 * Node 0 is the root, and a node's lower child follows it.
 *
 * @param column per node, the place in the vector that it tests, {@link #AGE} or {@link #LEAF}
 * @param threshold per node, the value from which inputs go to the upper child, as gaps do
 * @param next per node, its upper child, or the number of its leaf
 */
record LiveTree(int[] column, float[] threshold, int[] next, List<Leaf> leaves) {
  static final int LEAF = -1;
  static final int AGE = -2;

  /** Shares are in thousandths, which keeps a ranker small. */
  static final int WHOLE = 1_000;

  /**
   * The examples that end in one place.
   *
   * @param found per class, the share that has that label
   * @param expected per class, the share that the first ranker expected to have it
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Leaf(int[] classes, int[] found, int[] expected) {}

  Leaf leafOf(float[] vector, float age) {
    int node = 0;
    while (column[node] != LEAF) {
      node =
          (column[node] == AGE ? age : vector[column[node]]) < threshold[node]
              ? node + 1
              : next[node];
    }
    return leaves.get(next[node]);
  }

  /** Whether every path ends in a leaf, and stays within that width and those classes. */
  boolean isSound(int width, int classes) {
    int size = column.length;
    return size > 0
        && threshold.length == size
        && next.length == size
        && IntStream.range(0, size)
            .allMatch(
                node ->
                    column[node] == LEAF
                        ? next[node] >= 0 && next[node] < leaves.size()
                        : column[node] >= AGE
                            && column[node] < width
                            && next[node] > node
                            && next[node] < size)
        && leaves.stream()
            .allMatch(
                leaf ->
                    leaf != null
                        && leaf.classes.length > 0
                        && leaf.found.length == leaf.classes.length
                        && leaf.expected.length == leaf.classes.length
                        && Arrays.stream(leaf.classes).allMatch(c -> c >= 0 && c < classes)
                        && IntStream.concat(Arrays.stream(leaf.found), Arrays.stream(leaf.expected))
                            .allMatch(share -> share >= 0 && share <= WHOLE));
  }
}
