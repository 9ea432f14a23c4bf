package dev.mutarank.engine.sequence;

import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Neuron coverage of one sequence: a hidden node is active at a step if its output's magnitude is
 * above a threshold.
 *
 * @param perStep the share of nodes that are active at each step
 * @param union the share that are active at any
 */
public record Coverage(float[] perStep, float union) {
  public static final float USUAL_THRESHOLD = 0.25f;
  public static final String MEAN = "coverage.mean";
  public static final String UNION = "coverage.union";

  /** The thresholds of the report's sweep. */
  public static final List<Float> SWEEP = List.of(0.05f, 0.1f, 0.25f, 0.5f, 0.75f, 0.9f);

  /** The name of {@link #MEAN} or {@link #UNION} at one threshold of the sweep. */
  public static String at(String feature, float threshold) {
    return feature + "@" + threshold;
  }

  /** {@code layers} hold each layer's outputs, of shape [steps, nodes]. */
  static Coverage of(List<Tensor> layers, float threshold) {
    int steps = layers.get(0).shape()[0];
    float nodes = (float) layers.stream().mapToInt(layer -> layer.shape()[1]).sum();
    int[] active = new int[steps];
    int ever = 0;
    for (Tensor layer : layers) {
      int width = layer.shape()[1];
      int[] times = new int[width];
      for (int step = 0; step < steps; step++) {
        active[step] += countActive(layer.data(), step * width, threshold, times);
      }
      ever += (int) Arrays.stream(times).filter(count -> count > 0).count();
    }
    return new Coverage(Tensor.vector(steps, step -> active[step] / nodes).data(), ever / nodes);
  }

  /**
   * How many nodes are active at one step, each of which is also counted in {@code times}. The sign
   * of a difference needs no branch, which outputs near the threshold would mislead.
   */
  private static int countActive(float[] outputs, int start, float threshold, int[] times) {
    int active = 0;
    for (int node = 0; node < times.length; node++) {
      int on = Float.floatToRawIntBits(threshold - Math.abs(outputs[start + node])) >>> 31;
      times[node] += on;
      active += on;
    }
    return active;
  }

  static List<String> names() {
    return Stream.concat(
            Stream.of(MEAN, UNION),
            SWEEP.stream()
                .flatMap(threshold -> Stream.of(at(MEAN, threshold), at(UNION, threshold))))
        .toList();
  }

  /** The features, in the order of {@link #names}. */
  static float[] measure(List<Tensor> layers, float own) {
    return Vectors.joined(
        Stream.concat(Stream.of(own), SWEEP.stream())
            .map(threshold -> of(layers, threshold))
            .map(one -> new float[] {one.mean(), one.union})
            .toList());
  }

  float mean() {
    return (float) Arrays.stream(Scores.doubles(perStep)).average().orElseThrow();
  }
}
