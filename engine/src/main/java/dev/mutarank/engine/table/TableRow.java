package dev.mutarank.engine.table;

import dev.mutarank.engine.files.Numbers;
import java.util.List;

/**
 * One row, in the order of its {@link Columns}.
 *
 * @param values numbers and category codes; NaN where there is none
 * @param cells as they were written
 */
public record TableRow(double[] values, List<String> cells) {
  /** The row with one value replaced. */
  public TableRow with(int column, double value) {
    double[] changed = values.clone();
    changed[column] = value;
    return new TableRow(changed, cells);
  }

  /** What a model that reads text is given. */
  String text(int index, Column column) {
    return column.type() == Column.Type.CATEGORY && !Double.isNaN(values[index])
        ? column.categories().get((int) values[index])
        : Numbers.wholeForm(cells.get(index));
  }

  float[] floats() {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }
}
