package dev.mutarank.engine.net;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Centres and scales each channel of an input; in a flat input each value is a channel. */
public record Scaling(float[] centre, float[] factor) {
  private static final int SAMPLE = 5_000;

  /**
   * A channel that hardly varies is not blown up: this share of the mean spread is added to each.
   */
  private static final double FLOOR = 0.05;

  /** Leaves an input as it is. */
  public static final Scaling NONE = new Scaling(new float[1], new float[] {1});

  /** Fits on up to 5,000 of {@code count} inputs. */
  public static Scaling fit(int count, IntFunction<float[]> input, int channels) {
    double[] sums = new double[channels];
    double[] squares = new double[channels];
    int taken = Math.min(count, SAMPLE);
    int run = input.apply(0).length / channels;
    for (int i = 0; i < taken; i++) {
      float[] values = input.apply((int) ((long) i * count / taken));
      for (int at = 0; at < values.length; at++) {
        sums[at / run] += values[at] / ((double) taken * run);
        squares[at / run] += (double) values[at] * values[at] / ((double) taken * run);
      }
    }
    double[] spreads =
        IntStream.range(0, channels)
            .mapToDouble(c -> Math.sqrt(Math.max(0, squares[c] - sums[c] * sums[c])))
            .toArray();
    double floor = FLOOR * Arrays.stream(spreads).average().orElseThrow();
    Scaling scaling = new Scaling(new float[channels], new float[channels]);
    for (int c = 0; c < channels; c++) {
      scaling.centre[c] = (float) sums[c];
      scaling.factor[c] = floor > 1e-12 ? (float) (1 / (spreads[c] + floor)) : 1;
    }
    return scaling;
  }

  public float[] apply(float[] values) {
    float[] scaled = new float[values.length];
    int run = values.length / centre.length;
    for (int c = 0; c < centre.length; c++) {
      for (int at = c * run; at < (c + 1) * run; at++) {
        scaled[at] = (values[at] - centre[c]) * factor[c];
      }
    }
    return scaled;
  }
}
