package dev.mutarank.engine.graph;

import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** One node's features that are not zero, by ascending column. */
public record FeatureRow(int[] columns, float[] values) {

  public static FeatureRow of(float[] dense) {
    IntArrayList columns = new IntArrayList();
    FloatArrayList values = new FloatArrayList();
    for (int column = 0; column < dense.length; column++) {
      if (dense[column] != 0) {
        columns.add(column);
        values.add(dense[column]);
      }
    }
    return new FeatureRow(columns.toIntArray(), values.toFloatArray());
  }

  public float[] dense(int width) {
    float[] dense = new float[width];
    for (int i = 0; i < columns.length; i++) {
      dense[columns[i]] = values[i];
    }
    return dense;
  }

  public float value(int column) {
    int place = Arrays.binarySearch(columns, column);
    return place < 0 ? 0 : values[place];
  }
}
