package dev.mutarank.engine.table;

import java.util.List;

/**
 * Rows of numbers that are also read by column, as whole numbers that a split can test without a
 * branch. A column is made when it is first asked for. Not thread-safe.
 */
final class RowBatch {
  /** The key of any category from here on, or below 0. */
  static final int OTHER_CATEGORY = 62;

  static final int MISSING_CATEGORY = 63;

  private final float[][] rows;
  private final int[][] columns;

  RowBatch(List<float[]> rows) {
    this.rows = rows.toArray(float[][]::new);
    columns = new int[rows.isEmpty() ? 0 : 3 * this.rows[0].length][];
  }

  int size() {
    return rows.length;
  }

  float[] row(int row) {
    return rows[row];
  }

  /** Keys in the order of the numbers, with a missing one above or below them all. */
  int[] numbers(int column, boolean missingIsHighest) {
    int place = 3 * column + (missingIsHighest ? 1 : 0);
    if (columns[place] == null) {
      int missing = missingIsHighest ? Integer.MAX_VALUE : Integer.MIN_VALUE;
      int[] keys = new int[rows.length];
      for (int row = 0; row < keys.length; row++) {
        float value = rows[row][column];
        keys[row] = Float.isNaN(value) ? missing : keyOf(value);
      }
      columns[place] = keys;
    }
    return columns[place];
  }

  /** Keys from 0 to 63. */
  int[] categories(int column) {
    int place = 3 * column + 2;
    if (columns[place] == null) {
      int[] keys = new int[rows.length];
      for (int row = 0; row < keys.length; row++) {
        float value = rows[row][column];
        int category = (int) value < 0 ? OTHER_CATEGORY : Math.min((int) value, OTHER_CATEGORY);
        keys[row] = Float.isNaN(value) ? MISSING_CATEGORY : category;
      }
      columns[place] = keys;
    }
    return columns[place];
  }

  /** No number is below a threshold that is NaN. Adding zero makes -0 equal to 0. */
  static int keyOf(float number) {
    int bits = Float.floatToRawIntBits(number + 0f);
    return Float.isNaN(number) ? Integer.MIN_VALUE + 1 : bits ^ (bits >> 31 >>> 1);
  }
}
