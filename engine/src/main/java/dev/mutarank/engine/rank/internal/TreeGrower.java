package dev.mutarank.engine.rank.internal;

import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Grows {@link LiveTree}s on one set of examples. Not thread-safe. */
final class TreeGrower {
  private static final double MOST_LIVE_WEIGHT = 20;
  private static final int MOST_TRIES = 12;
  private static final int DEEPEST = 40;

  private final Example[] examples;
  private final int[] labels;
  private final float[] weights;

  /** The vectors by column, then the ages. */
  private final float[][] columns;

  private final int smallestSplit;
  private final int tries;
  private final SplittableRandom random;

  /** The examples' numbers. Those of one node stand together. */
  private final int[] order;

  // Per class, the weights in the node that is being grown.
  private final double[] inNode;
  private final double[] below;
  private final double[] expected;
  private final IntArrayList present = new IntArrayList();
  private final boolean[] isPresent;

  // The tree so far.
  private final IntArrayList column = new IntArrayList();
  private final FloatArrayList threshold = new FloatArrayList();
  private final IntArrayList next = new IntArrayList();
  private final List<LiveTree.Leaf> leaves = new ArrayList<>();

  private record Split(int column, float threshold, double purity) {}

  /** Together the live examples weigh as much as the others, up to a limit for each. */
  TreeGrower(List<Example> all, int classes, int smallestSplit, SplittableRandom random) {
    this.smallestSplit = smallestSplit;
    this.random = random;
    examples = all.toArray(Example[]::new);
    labels = all.stream().mapToInt(Example::label).toArray();
    int width = examples[0].vector().length;
    long live = all.stream().filter(Example::isLive).count();
    float liveWeight =
        (float)
            Math.max(
                1, Math.min(MOST_LIVE_WEIGHT, (all.size() - live) / (double) Math.max(1, live)));
    weights = new float[examples.length];
    columns = new float[width + 1][examples.length];
    for (int i = 0; i < examples.length; i++) {
      weights[i] = examples[i].isLive() ? liveWeight : 1;
      for (int c = 0; c < width; c++) {
        columns[c][i] = examples[i].vector()[c];
      }
      columns[width][i] = examples[i].age();
    }
    tries = Math.min(MOST_TRIES, (int) Math.ceil(Math.sqrt(width)));
    order = IntStream.range(0, examples.length).toArray();
    inNode = new double[classes];
    below = new double[classes];
    expected = new double[classes];
    isPresent = new boolean[classes];
  }

  LiveTree grow() {
    Stream.of(column, threshold, next, leaves).forEach(List::clear);
    growNode(0, order.length, 0);
    return new LiveTree(
        column.toIntArray(), threshold.toFloatArray(), next.toIntArray(), List.copyOf(leaves));
  }

  private void growNode(int from, int to, int depth) {
    double weight = count(from, to);
    boolean mixed = present.size() > 1;
    Split split =
        mixed && to - from >= smallestSplit && depth < DEEPEST ? bestSplit(from, to, weight) : null;
    int node = column.size();
    column.add(
        split == null
            ? LiveTree.LEAF
            : split.column == columns.length - 1 ? LiveTree.AGE : split.column);
    threshold.add(split == null ? 0 : split.threshold);
    next.add(leaves.size());
    if (split == null) {
      leaves.add(leaf(weight));
    } else {
      int middle = partition(from, to, split);
      growNode(from, middle, depth + 1);
      next.set(node, column.size());
      growNode(middle, to, depth + 1);
    }
  }

  /** Sums a node's labels and expectations by class, and returns its weight. */
  private double count(int from, int to) {
    present.forEach(
        (int c) -> {
          inNode[c] = 0;
          expected[c] = 0;
          isPresent[c] = false;
        });
    present.clear();
    double weight = 0;
    for (int place = from; place < to; place++) {
      Example example = examples[order[place]];
      float own = weights[order[place]];
      weight += own;
      add(inNode, example.label(), own);
      add(expected, example.answer(), own * (1 - example.doubt()));
      add(expected, example.rival(), own * example.doubt());
    }
    return weight;
  }

  private void add(double[] sums, int c, double weight) {
    sums[c] += weight;
    if (!isPresent[c]) {
      isPresent[c] = true;
      present.add(c);
    }
  }

  /** Tries a few random columns and the age, and more of them if none parts the examples. */
  private @Nullable Split bestSplit(int from, int to, double weight) {
    Split best = null;
    for (int tried = 0; tried <= (best == null ? 4 * tries : tries); tried++) {
      int candidate = tried == 0 ? columns.length - 1 : random.nextInt(columns.length - 1);
      float cut =
          between(
              columns[candidate][order[random.nextInt(from, to)]],
              columns[candidate][order[random.nextInt(from, to)]]);
      double purity = purity(columns[candidate], cut, from, to, weight);
      if (purity > (best == null ? -1 : best.purity)) {
        best = new Split(candidate, cut, purity);
      }
    }
    return best;
  }

  /** A cut between two examples suits any scale. One above all numbers parts them from the gaps. */
  private float between(float one, float other) {
    if (!Float.isFinite(one) || !Float.isFinite(other)) {
      return Float.MAX_VALUE;
    }
    if (one == other) {
      return random.nextBoolean() ? one : Math.min(Float.MAX_VALUE, Math.nextUp(one));
    }
    return (float) (one + random.nextDouble() * ((double) other - one));
  }

  /** The higher, the lower the Gini impurity of the two sides; -1 if one of them is empty. */
  private double purity(float[] values, float cut, int from, int to, double weight) {
    present.forEach((int c) -> below[c] = 0);
    double lower = 0;
    int count = 0;
    for (int place = from; place < to; place++) {
      int i = order[place];
      if (values[i] < cut) {
        below[labels[i]] += weights[i];

        lower += weights[i];
        count++;
      }
    }
    if (count == 0 || count == to - from) {
      return -1;
    }
    double purity = 0;
    for (int i = 0; i < present.size(); i++) {
      int c = present.getInt(i);
      double above = inNode[c] - below[c];
      purity += below[c] * below[c] / lower + above * above / (weight - lower);
    }
    return purity;
  }

  private int partition(int from, int to, Split split) {
    int middle = from;
    for (int place = from; place < to; place++) {
      if (columns[split.column][order[place]] < split.threshold) {
        IntArrays.swap(order, place, middle++);
      }
    }
    return middle;
  }

  private LiveTree.Leaf leaf(double weight) {
    int[] classes = present.toIntArray();
    int[] found = new int[classes.length];
    int[] foreseen = new int[classes.length];
    for (int i = 0; i < classes.length; i++) {
      found[i] = (int) Math.round(LiveTree.WHOLE * inNode[classes[i]] / weight);
      foreseen[i] = (int) Math.round(LiveTree.WHOLE * expected[classes[i]] / weight);
    }
    return new LiveTree.Leaf(classes, found, foreseen);
  }
}
