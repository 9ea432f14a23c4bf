package dev.mutarank.engine.table;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ForestPassTest {
  private static final int COLUMNS = 4;
  private static final int OUTPUTS = 2;
  private static final int TREES = 6;
  private static final float[] VALUES = {
    Float.NaN,
    Float.NEGATIVE_INFINITY,
    -3,
    -0.5f,
    -0f,
    0,
    Float.MIN_VALUE,
    1,
    2.5f,
    31,
    32,
    61,
    62,
    63,
    64,
    95,
    200,
    Float.MAX_VALUE,
    Float.POSITIVE_INFINITY
  };

  /** Leaves are whole numbers, so that no order of adding them rounds. */
  @Property(tries = 300, seed = "21")
  void aBatchAndItsVariantsGetWhatEachRowGetsAlone(
      @ForAll long seed, @ForAll @IntRange(max = 150) int size) {
    SplittableRandom random = new SplittableRandom(seed);
    Forest forest = forest(random);
    List<float[]> rows = Stream.generate(() -> row(random)).limit(size).toList();
    int[] columns = random.ints(3, 0, COLUMNS).toArray();
    List<List<float[]>> variants =
        IntStream.of(columns)
            .mapToObj(column -> rows.stream().map(row -> with(row, column, random)).toList())
            .toList();

    assertThat(forest.sums(new RowBatch(rows))).containsExactlyElementsOf(alone(forest, rows));
    List<List<double[]>> near = forest.sumsNear(rows, variants, columns);
    for (int i = 0; i < columns.length; i++) {
      assertThat(near.get(i)).containsExactlyElementsOf(alone(forest, variants.get(i)));
    }
  }

  private static List<double[]> alone(Forest forest, List<float[]> rows) {
    return rows.stream()
        .map(
            row -> {
              double[] sums = {forest.base()[0], forest.base()[1]};
              for (int tree = 0; tree < TREES; tree++) {
                sums[forest.outputs()[tree]] += forest.leaf(forest.roots()[tree], row);
              }
              return sums;
            })
        .toList();
  }

  private static Forest forest(SplittableRandom random) {
    IntArrayList nodes = new IntArrayList();
    IntArrayList sets = new IntArrayList();
    int[] roots =
        IntStream.range(0, TREES).map(depth -> grow(depth, nodes, sets, random)).toArray();
    return new Forest(
        new float[] {1, -2},
        roots,
        random.ints(TREES, 0, OUTPUTS).toArray(),
        nodes.toIntArray(),
        sets.toIntArray());
  }

  private static int grow(
      int depth, IntArrayList nodes, IntArrayList sets, SplittableRandom random) {
    int at = nodes.size();
    nodes.addElements(
        at, new int[] {-1, Float.floatToIntBits((float) random.nextInt(1_000)), 0, 0});
    if (depth > 0) {
      int head = random.nextInt(4 * COLUMNS);
      nodes.set(at, head);
      nodes.set(
          at + 1,
          (head & Forest.CATEGORICAL) == 0 ? Float.floatToIntBits(value(random)) : sets.size());
      int words = random.nextInt(4);
      sets.add(words);
      random.ints(words).forEach(sets::add);
      nodes.set(at + 2, grow(depth - 1, nodes, sets, random));
      nodes.set(at + 3, grow(random.nextInt(depth), nodes, sets, random));
    }
    return at;
  }

  private static float[] row(SplittableRandom random) {
    return new float[] {value(random), value(random), value(random), value(random)};
  }

  private static float[] with(float[] row, int column, SplittableRandom random) {
    float[] changed = row.clone();
    changed[column] = value(random);
    return changed;
  }

  private static float value(SplittableRandom random) {
    return VALUES[random.nextInt(VALUES.length)];
  }
}
