package dev.mutarank.engine.rank;

import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Rows of features with a yes or no each, to fit a classifier on. There is at least one. */
public record Rows(List<float[]> features, boolean[] targets) {

  public static <T> Rows of(List<T> items, Function<T, float[]> features, Predicate<T> target) {
    boolean[] targets = new boolean[items.size()];
    for (int i = 0; i < targets.length; i++) {
      targets[i] = target.test(items.get(i));
    }
    return new Rows(items.stream().map(features).toList(), targets);
  }

  public int size() {
    return targets.length;
  }

  public int width() {
    return features.get(0).length;
  }

  public Rows keep(IntPredicate row) {
    return of(
        IntStream.range(0, size()).filter(row).boxed().toList(), features::get, i -> targets[i]);
  }

  /** All features, row after row. */
  public float[] cells() {
    FloatArrayList cells = new FloatArrayList(size() * width());
    features.forEach(row -> cells.addElements(cells.size(), row));
    return cells.toFloatArray();
  }

  /** The targets as 0 and 1. */
  public float[] labels() {
    float[] labels = new float[size()];
    for (int i = 0; i < labels.length; i++) {
      labels[i] = targets[i] ? 1 : 0;
    }
    return labels;
  }
}
