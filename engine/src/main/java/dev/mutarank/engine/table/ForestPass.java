package dev.mutarank.engine.table;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sends a batch down a forest's trees together: each split divides the rows that reach it. That
 * needs no branch per row, whose outcome the processor could not guess, and is several times as
 * fast as a walk for each. Not thread-safe.
 */
final class ForestPass {
  /** Fewer rows than this walk on alone. */
  private static final int FEWEST_TOGETHER = 4;

  private final Forest forest;
  private final int[] nodes;
  private final RowBatch batch;
  private final Variant[] variants;

  /** Per output and row. */
  private final double[][] sums;

  private int output;

  /** The batch with other numbers in one column, and what that adds per output and row. */
  private static final class Variant {
    private final int column;
    private final RowBatch batch;
    private final double[][] changes;

    Variant(int column, RowBatch batch, int outputs) {
      this.column = column;
      this.batch = batch;
      changes = new double[outputs][batch.size()];
    }
  }

  /** Runs the trees. Each of the {@code near} batches differs in its one of the {@code columns}. */
  ForestPass(Forest forest, RowBatch batch, List<RowBatch> near, int[] columns) {
    this.forest = forest;
    this.batch = batch;
    nodes = forest.nodes();
    float[] base = forest.base();
    variants =
        IntStream.range(0, columns.length)
            .mapToObj(i -> new Variant(columns[i], near.get(i), base.length))
            .toArray(Variant[]::new);
    sums = new double[base.length][batch.size()];
    for (int i = 0; i < base.length; i++) {
      Arrays.fill(sums[i], base[i]);
    }
    int[] all = IntStream.range(0, batch.size()).toArray();
    int[] odd = new int[all.length];
    int[] even = new int[all.length];
    for (int tree = 0; tree < forest.roots().length; tree++) {
      output = forest.outputs()[tree];
      descend(forest.roots()[tree], all, 0, all.length, odd, even);
    }
  }

  /** Per row, each output's sum. */
  List<double[]> sums() {
    double[][] byRow = new double[batch.size()][sums.length];
    for (int row = 0; row < byRow.length; row++) {
      for (int i = 0; i < sums.length; i++) {
        byRow[row][i] = sums[i][row];
      }
    }
    return Arrays.asList(byRow);
  }

  /** The same for one of the near batches. */
  List<double[]> sumsOf(int variant) {
    List<double[]> byRow = sums();
    for (int row = 0; row < byRow.size(); row++) {
      for (int i = 0; i < sums.length; i++) {
        byRow.get(row)[i] += variants[variant].changes[i][row];
      }
    }
    return byRow;
  }

  /** Takes a range of {@code rows} on from a node. The other two arrays take turns below it. */
  private void descend(int at, int[] rows, int from, int to, int[] parted, int[] spare) {
    if (nodes[at] < 0) {
      add(Float.intBitsToFloat(nodes[at + 1]), rows, from, to);
    } else if (to - from < FEWEST_TOGETHER) {
      walk(at, rows, from, to);
    } else {
      for (Variant variant : variants) {
        if (variant.column == nodes[at] >> 2) {
          followStrays(variant, at, rows, from, to);
        }
      }
      int middle = part(at, rows, from, to, parted);
      descend(nodes[at + 2], parted, from, middle, spare, parted);
      descend(nodes[at + 3], parted, middle, to, spare, parted);
    }
  }

  private void add(double leaf, int[] rows, int from, int to) {
    double[] own = sums[output];
    for (int i = from; i < to; i++) {
      own[rows[i]] += leaf;
    }
  }

  private void walk(int at, int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      int row = rows[i];
      double leaf = forest.leaf(at, batch.row(row));
      sums[output][row] += leaf;
      for (Variant variant : variants) {
        variant.changes[output][row] += forest.leaf(at, variant.batch.row(row)) - leaf;
      }
    }
  }

  /**
   * Where a variant goes the other way than its row, it gains the difference between its leaves on
   * the two sides. Along the row's path those differences add up to the whole one.
   */
  private void followStrays(Variant variant, int at, int[] rows, int from, int to) {
    boolean numeric = (nodes[at] & Forest.CATEGORICAL) == 0;
    int[] keys = numbers(batch, at);
    int[] changed = numbers(variant.batch, at);
    long highestLeft = highestLeft(at);
    for (int i = from; i < to; i++) {
      int row = rows[i];
      if (!numeric || ((highestLeft - keys[row]) ^ (highestLeft - changed[row])) < 0) {
        float[] stray = variant.batch.row(row);
        variant.changes[output][row] +=
            (double) forest.leaf(at, stray) - forest.leaf(forest.next(at, batch.row(row)), stray);
      }
    }
  }

  /** Puts the rows that go left before the others, and returns where those start. */
  private int part(int at, int[] rows, int from, int to, int[] parted) {
    if ((nodes[at] & Forest.CATEGORICAL) == 0) {
      return partByNumber(numbers(batch, at), highestLeft(at), rows, from, to, parted);
    }
    int[] sets = forest.sets();
    int set = nodes[at + 1];
    long members =
        (sets[set] > 0 ? Integer.toUnsignedLong(sets[set + 1]) : 0)
            | (sets[set] > 1 ? (long) sets[set + 2] << Integer.SIZE : 0);
    if (sets[set] > 2 || members >>> RowBatch.OTHER_CATEGORY != 0) {
      return partByAny(at, rows, from, to, parted);
    }
    long missing = (long) (nodes[at] & Forest.MISSING_GOES_RIGHT) << RowBatch.MISSING_CATEGORY;
    return partBySet(batch.categories(nodes[at] >> 2), members | missing, rows, from, to, parted);
  }

  /** Each row is written at both ends, and only one end moves on. */
  private static int partByNumber(
      int[] keys, long highestLeft, int[] rows, int from, int to, int[] parted) {
    int right = to - 1;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      parted[i + right - (to - 1)] = row;
      parted[right] = row;
      right += (int) ((highestLeft - keys[row]) >> 63);
    }
    return right + 1;
  }

  private static int partBySet(
      int[] keys, long goingRight, int[] rows, int from, int to, int[] parted) {
    int right = to - 1;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      parted[i + right - (to - 1)] = row;
      parted[right] = row;
      right -= (int) (goingRight >>> keys[row]) & 1;
    }
    return right + 1;
  }

  private int partByAny(int at, int[] rows, int from, int to, int[] parted) {
    int left = from;
    int right = to;
    for (int i = from; i < to; i++) {
      parted[forest.next(at, batch.row(rows[i])) == nodes[at + 2] ? left++ : --right] = rows[i];
    }
    return left;
  }

  private int[] numbers(RowBatch rows, int at) {
    return rows.numbers(nodes[at] >> 2, (nodes[at] & Forest.MISSING_GOES_RIGHT) != 0);
  }

  private long highestLeft(int at) {
    return RowBatch.keyOf(Float.intBitsToFloat(nodes[at + 1])) - 1L;
  }
}
