package dev.mutarank.engine.table;

import com.fasterxml.jackson.databind.JsonNode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * XGBoost's trees in flat arrays, with missing values and categorical splits, so that running them
 * needs no native library.
 *
 * @param base per output, where its sum starts
 * @param roots per tree, where it starts in {@code nodes}
 * @param outputs per tree, the output that it adds to
 * @param nodes four numbers each: the feature times four plus flags, or -1 for a leaf; the bits of
 *     the threshold or leaf value, or a place in {@code sets}; the left child; the right child
 * @param sets each a count of words, then the bits of the categories that go right
 */
public record Forest(float[] base, int[] roots, int[] outputs, int[] nodes, int[] sets) {
  static final int MISSING_GOES_RIGHT = 1;
  static final int CATEGORICAL = 2;

  /**
   * The first {@code count} trees of a booster's JSON; {@code weights} scale them, if there are
   * any.
   */
  static Forest of(JsonNode model, int count, JsonNode weights, float[] base) {
    IntArrayList nodes = new IntArrayList();
    IntArrayList sets = new IntArrayList();
    int[] roots = new int[count];
    int[] outputs = new int[count];
    for (int tree = 0; tree < count; tree++) {
      roots[tree] = nodes.size();
      outputs[tree] = model.path("tree_info").path(tree).asInt();
      append(model.path("trees").path(tree), (float) weights.path(tree).asDouble(1), nodes, sets);
    }
    return new Forest(base, roots, outputs, nodes.toIntArray(), sets.toIntArray());
  }

  /** The same trees for wider rows, in which each feature stands at its place in {@code places}. */
  Forest reading(int[] places) {
    int[] moved = nodes.clone();
    for (int at = 0; at < moved.length; at += 4) {
      moved[at] = nodes[at] < 0 ? nodes[at] : places[nodes[at] >> 2] << 2 | (nodes[at] & 3);
    }
    return new Forest(base, roots, outputs, moved, sets);
  }

  /** Forests of one output each, as one with all their outputs. */
  static Forest sideBySide(List<Forest> forests) {
    IntArrayList roots = new IntArrayList();
    IntArrayList outputs = new IntArrayList();
    IntArrayList nodes = new IntArrayList();
    IntArrayList sets = new IntArrayList();
    for (int output = 0; output < forests.size(); output++) {
      Forest forest = forests.get(output);
      int shift = nodes.size();
      Arrays.stream(forest.roots).forEach(root -> roots.add(root + shift));
      outputs.addAll(Collections.nCopies(forest.roots.length, output));
      for (int at = 0; at < forest.nodes.length; at += 4) {
        int head = forest.nodes[at];
        nodes.add(head);
        nodes.add(
            forest.nodes[at + 1] + (head >= 0 && (head & CATEGORICAL) != 0 ? sets.size() : 0));
        nodes.add(forest.nodes[at + 2] + shift);
        nodes.add(forest.nodes[at + 3] + shift);
      }
      sets.addElements(sets.size(), forest.sets);
    }
    return new Forest(
        new float[forests.size()],
        roots.toIntArray(),
        outputs.toIntArray(),
        nodes.toIntArray(),
        sets.toIntArray());
  }

  /** Per row, each output's sum. */
  List<double[]> sums(RowBatch rows) {
    return new ForestPass(this, rows, List.of(), new int[0]).sums();
  }

  /**
   * As {@link #sums} for each list of {@code variants}, whose rows are {@code rows} with the one
   * number in {@code columns} changed. A tree runs again only where that crosses one of the splits
   * on the row's path, which is rare for a small change.
   */
  List<List<double[]>> sumsNear(List<float[]> rows, List<List<float[]>> variants, int[] columns) {
    ForestPass pass =
        new ForestPass(
            this, new RowBatch(rows), variants.stream().map(RowBatch::new).toList(), columns);
    return IntStream.range(0, columns.length).mapToObj(pass::sumsOf).toList();
  }

  float leaf(int from, float[] row) {
    int at = from;
    while (nodes[at] >= 0) {
      at = next(at, row);
    }
    return Float.intBitsToFloat(nodes[at + 1]);
  }

  int next(int at, float[] row) {
    int head = nodes[at];
    float value = row[head >> 2];
    int right;
    if (Float.isNaN(value)) {
      right = head & MISSING_GOES_RIGHT;
    } else if ((head & CATEGORICAL) == 0) {
      right = value < Float.intBitsToFloat(nodes[at + 1]) ? 0 : 1;
    } else {
      right = member((int) value, nodes[at + 1]);
    }
    return nodes[at + 2 + right];
  }

  private int member(int category, int set) {
    return category >= 0 && category >> 5 < sets[set]
        ? sets[set + 1 + (category >> 5)] >>> category & 1
        : 0;
  }

  private static void append(JsonNode tree, float weight, IntArrayList nodes, IntArrayList sets) {
    Map<Integer, Integer> setOfNode = new HashMap<>();
    for (int split = 0; split < tree.path("categories_nodes").size(); split++) {
      setOfNode.put(tree.path("categories_nodes").path(split).asInt(), sets.size());
      appendSet(tree, split, sets);
    }
    int start = nodes.size();
    for (int node = 0; node < tree.path("left_children").size(); node++) {
      int left = tree.path("left_children").path(node).asInt();
      float value = tree.path("split_conditions").path(node).floatValue();
      Integer set = setOfNode.get(node);
      int flags =
          (tree.path("default_left").path(node).asBoolean() ? 0 : MISSING_GOES_RIGHT)
              | (set == null ? 0 : CATEGORICAL);
      nodes.add(left < 0 ? -1 : tree.path("split_indices").path(node).asInt() << 2 | flags);
      nodes.add(
          left >= 0 && set != null
              ? set.intValue()
              : Float.floatToIntBits(left < 0 ? value * weight : value));
      nodes.add(left < 0 ? 0 : start + 4 * left);
      nodes.add(left < 0 ? 0 : start + 4 * tree.path("right_children").path(node).asInt());
    }
  }

  private static void appendSet(JsonNode tree, int split, IntArrayList sets) {
    int first = tree.path("categories_segments").path(split).asInt();
    int[] categories =
        IntStream.range(first, first + tree.path("categories_sizes").path(split).asInt())
            .map(i -> tree.path("categories").path(i).asInt())
            .toArray();
    int[] words = new int[Arrays.stream(categories).max().orElse(0) / Integer.SIZE + 1];
    Arrays.stream(categories).forEach(category -> words[category / Integer.SIZE] |= 1 << category);
    sets.add(words.length);
    sets.addElements(sets.size(), words);
  }
}
