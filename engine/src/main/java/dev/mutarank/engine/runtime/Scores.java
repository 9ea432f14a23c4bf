package dev.mutarank.engine.runtime;

import java.util.Arrays;
import java.util.List;

/**
 * Turns a model's raw outputs into log-probabilities. One output is about the second of two
 * classes.
 */
public final class Scores {
  private static final double SMALLEST = 1e-30;

  private Scores() {}

  /** Whether outputs such as these are no probabilities yet. */
  public static boolean areLogits(List<double[]> outputs) {
    return outputs.stream()
        .filter(row -> Arrays.stream(row).allMatch(Double::isFinite))
        .anyMatch(
            row ->
                Arrays.stream(row).anyMatch(value -> value < -1e-4 || value > 1.001)
                    || (row.length > 1 && Math.abs(Arrays.stream(row).sum() - 1) > 0.02));
  }

  public static float[] logProbabilities(double[] outputs, boolean logits) {
    return logits ? logSoftmax(outputs) : logShares(outputs, SMALLEST);
  }

  public static double[] doubles(float[] values) {
    double[] doubles = new double[values.length];
    Arrays.setAll(doubles, i -> values[i]);
    return doubles;
  }

  public static float[] logSoftmax(double[] outputs) {
    double[] logits = outputs.length == 1 ? new double[] {0, outputs[0]} : outputs;
    double largest = Double.NEGATIVE_INFINITY;
    for (double logit : logits) {
      largest = Math.max(largest, logit);
    }
    double total = 0;
    for (double logit : logits) {
      total += Math.exp(logit - largest);
    }
    double shift = largest + Math.log(total);
    float[] logs = new float[logits.length];
    for (int c = 0; c < logs.length; c++) {
      logs[c] = (float) (logits[c] - shift);
    }
    return logs;
  }

  /** {@code floor} is added to each share. */
  public static float[] logShares(double[] outputs, double floor) {
    double[] shares = outputs.length == 1 ? new double[] {1 - outputs[0], outputs[0]} : outputs;
    double total = 0;
    for (double share : shares) {
      total += Math.max(0, share) + floor;
    }
    float[] logs = new float[shares.length];
    for (int c = 0; c < logs.length; c++) {
      logs[c] = (float) Math.log((Math.max(0, shares[c]) + floor) / total);
    }
    return logs;
  }
}
