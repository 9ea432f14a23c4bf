package dev.mutarank.engine.table;

import org.apache.commons.math3.util.FastMath;

/**
 * A table's rows as a linear model reads them. A number is scaled by its column's spread, a gap and
 * each category have a place of their own, and the last place is the constant.
 */
final class LinearInputs {
  /** A column's categories share places once they would need more weights than this. */
  private static final int MOST_WEIGHTS_PER_COLUMN = 10_000;

  private static final int FEWEST_CATEGORY_PLACES = 8;

  /** Numbers more than this many spreads from the median grow only as their logarithm does. */
  private static final double LINEAR_RANGE = 2;

  private final Columns columns;
  private final int classes;
  private final int[] starts;

  /** One row, as a value and its place for each column and for the constant. */
  record Row(int[] places, double[] values) {}

  LinearInputs(Columns columns, int classes) {
    this.columns = columns;
    this.classes = classes;
    starts = new int[columns.size() + 1];
    for (int i = 0; i < columns.size(); i++) {
      starts[i + 1] = starts[i] + placesOf(columns.get(i));
    }
  }

  int classes() {
    return classes;
  }

  /** A model has one weight per place and class, and the constant's come last. */
  int weightCount() {
    return (starts[columns.size()] + 1) * classes;
  }

  Row encode(TableRow row) {
    int[] places = starts.clone();
    double[] values = new double[places.length];
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      double value = row.values()[i];
      if (Double.isNaN(value)) {
        values[i] = 1;
      } else if (column.type() == Column.Type.CATEGORY) {
        places[i] += 1 + (int) value % (placesOf(column) - 1);
        values[i] = 1;
      } else {
        places[i] += 1;
        values[i] = scaled(value, column);
      }
    }
    values[columns.size()] = 1;
    return new Row(places, values);
  }

  double[] logits(Row row, double[] weights) {
    double[] logits = new double[classes];
    for (int i = 0; i < row.places.length; i++) {
      int start = row.places[i] * classes;
      for (int c = 0; c < classes; c++) {
        logits[c] += row.values[i] * weights[start + c];
      }
    }
    return logits;
  }

  /** The first of a column's places is for its gaps. */
  private int placesOf(Column column) {
    int most = Math.max(FEWEST_CATEGORY_PLACES, MOST_WEIGHTS_PER_COLUMN / classes);
    return 1 + Math.max(1, Math.min(most, column.categories().size()));
  }

  private static double scaled(double value, Column column) {
    return column.spread() > 0
        ? LINEAR_RANGE * FastMath.asinh((value - column.typical()) / column.spread() / LINEAR_RANGE)
        : 0;
  }
}
