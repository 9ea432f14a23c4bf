package dev.mutarank.engine.node;

import dev.mutarank.engine.graph.FeatureRow;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Puts any features on the scale that the cross-fitted mutants train well on, and keeps sparse ones
 * sparse. Columns that are mostly zero get tf-idf weights and together have length one. The others
 * are standardized, and together have about that length.
 *
 * @param dense the columns that are not mostly zero
 * @param shift per column, what is subtracted
 * @param scale per column, the factor after that
 */
record FeatureScaling(int[] dense, float[] shift, float[] scale) {
  private static final float MOST_DEVIATIONS = 6;

  static FeatureScaling fit(List<FeatureRow> rows, int width) {
    double[] count = new double[width];
    double[] sum = new double[width];
    double[] squares = new double[width];
    for (FeatureRow row : rows) {
      for (int i = 0; i < row.columns().length; i++) {
        double value = row.values()[i];
        count[row.columns()[i]]++;
        sum[row.columns()[i]] += value;
        squares[row.columns()[i]] += value * value;
      }
    }
    int[] dense =
        IntStream.range(0, width).filter(column -> 2 * count[column] > rows.size()).toArray();
    float[] shift = new float[width];
    float[] scale = new float[width];
    for (int column = 0; column < width; column++) {
      double idf = Math.log((1.0 + rows.size()) / (1 + count[column])) + 1;
      scale[column] = finiteOrZero(idf / Math.sqrt(squares[column] / count[column]));
    }
    for (int column : dense) {
      double mean = sum[column] / rows.size();
      shift[column] = (float) mean;
      scale[column] = finiteOrZero(1 / Math.sqrt(squares[column] / rows.size() - mean * mean));
    }
    return new FeatureScaling(dense, shift, scale);
  }

  FeatureRow apply(FeatureRow row) {
    if (Arrays.equals(row.columns(), dense)) {
      float[] values = new float[dense.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = clipped(((double) row.values()[i] - shift[dense[i]]) * scale[dense[i]]);
      }
      return new FeatureRow(dense, values);
    }
    int[] columns =
        IntStream.concat(Arrays.stream(row.columns()), Arrays.stream(dense))
            .sorted()
            .distinct()
            .toArray();
    double[] scaled = new double[columns.length];
    Arrays.setAll(
        scaled, i -> ((double) row.value(columns[i]) - shift[columns[i]]) * scale[columns[i]]);
    double length =
        columns.length == dense.length
            ? 0
            : Math.sqrt(
                IntStream.range(0, columns.length)
                    .filter(i -> !isDense(columns[i]))
                    .mapToDouble(i -> scaled[i] * scaled[i])
                    .sum());
    float[] values = new float[columns.length];
    for (int i = 0; i < columns.length; i++) {
      values[i] = isDense(columns[i]) ? clipped(scaled[i]) : finiteOrZero(scaled[i] / length);
    }
    return new FeatureRow(columns, values);
  }

  private float clipped(double deviations) {
    double within =
        Math.abs(deviations) > MOST_DEVIATIONS
            ? Math.copySign(MOST_DEVIATIONS, deviations)
            : deviations;
    return finiteOrZero(within / Math.sqrt(dense.length));
  }

  private boolean isDense(int column) {
    return Arrays.binarySearch(dense, column) >= 0;
  }

  private static float finiteOrZero(double value) {
    return Float.isFinite((float) value) ? (float) value : 0;
  }
}
