package dev.mutarank.engine.novelty;

import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Arithmetic on embeddings. */
public final class Vectors {
  private Vectors() {}

  /**
   * The vector itself if it is at most {@code width} wide; else its values summed into that many
   * places with fixed random signs, which keeps distances nearly as they were.
   */
  public static float[] folded(float[] vector, int width) {
    if (vector.length <= width) {
      return vector;
    }
    float[] folded = new float[width];
    for (int i = 0; i < vector.length; i++) {
      addAt(folded, i, vector[i]);
    }
    return folded;
  }

  /** Adds a value to the place, and with the sign, that {@code key} hashes to. */
  public static void addAt(float[] folded, long key, float value) {
    long hash = it.unimi.dsi.fastutil.HashCommon.murmurHash3(key + 1);
    folded[(int) ((hash >>> 1) % folded.length)] += (hash & 1) == 0 ? value : -value;
  }

  public static float[] joined(List<float[]> parts) {
    FloatArrayList all = new FloatArrayList();
    parts.forEach(part -> all.addElements(all.size(), part));
    return all.toFloatArray();
  }

  /** The vector at a length of one, unless it is zero. */
  public static float[] unit(float[] vector) {
    double length =
        Math.max(Float.MIN_NORMAL, Math.sqrt(squaredDistance(vector, new float[vector.length])));
    return Tensor.vector(vector.length, i -> vector[i] / length).data();
  }

  public static float[] mean(List<float[]> vectors) {
    double[] sum = new double[vectors.get(0).length];
    for (float[] vector : vectors) {
      for (int i = 0; i < sum.length; i++) {
        sum[i] += vector[i];
      }
    }
    return Tensor.vector(sum.length, i -> sum[i] / vectors.size()).data();
  }

  public static double squaredDistance(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      double gap = (double) a[i] - b[i];
      sum += gap * gap;
    }
    return sum;
  }

  static List<double[]> residuals(List<float[]> vectors) {
    float[] mean = mean(vectors);
    return vectors.stream()
        .map(
            vector ->
                IntStream.range(0, mean.length).mapToDouble(i -> vector[i] - mean[i]).toArray())
        .toList();
  }

  /** The vectors of each class that has any. */
  static SortedMap<Integer, List<float[]>> byClass(List<float[]> vectors, int[] labels) {
    SortedMap<Integer, List<float[]>> classes = new TreeMap<>();
    IntStream.range(0, vectors.size())
        .forEach(
            i ->
                classes.computeIfAbsent(labels[i], label -> new ArrayList<>()).add(vectors.get(i)));
    return classes;
  }
}
