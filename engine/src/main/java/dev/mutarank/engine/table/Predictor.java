package dev.mutarank.engine.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A model as log-probabilities.
 *
 * @param logits whether its outputs need a softmax, or with one output a sigmoid
 */
public record Predictor(TableModel.Runner runner, Columns columns, boolean logits) {
  private static final double SMALLEST = 1e-30;

  /** Whether outputs such as these are no probabilities yet. */
  static boolean areLogits(List<double[]> outputs) {
    return outputs.stream()
        .filter(row -> Arrays.stream(row).allMatch(Double::isFinite))
        .anyMatch(
            row ->
                Arrays.stream(row).anyMatch(value -> value < -1e-4 || value > 1.001)
                    || (row.length > 1 && Math.abs(Arrays.stream(row).sum() - 1) > 0.02));
  }

  /** A row on whose gaps the model gives no numbers is run again with typical values there. */
  public List<float[]> of(List<TableRow> rows) {
    return finish(rows, rows.isEmpty() ? List.of() : runner.run(rows));
  }

  /** As {@link TableModel.Runner#runNear}. */
  List<List<float[]>> near(List<TableRow> rows, List<List<TableRow>> variants, int[] changed) {
    List<List<double[]>> outputs = runner.runNear(rows, variants, changed);
    return IntStream.range(0, variants.size())
        .mapToObj(i -> finish(variants.get(i), outputs.get(i)))
        .toList();
  }

  private List<float[]> finish(List<TableRow> rows, List<double[]> first) {
    List<double[]> outputs = new ArrayList<>(first);
    int[] failed =
        IntStream.range(0, rows.size()).filter(row -> Double.isNaN(outputs.get(row)[0])).toArray();
    if (failed.length > 0) {
      Iterator<double[]> again =
          runner
              .run(Arrays.stream(failed).mapToObj(rows::get).map(columns::filled).toList())
              .iterator();
      Arrays.stream(failed).forEach(row -> outputs.set(row, again.next()));
    }
    return outputs.stream()
        .map(output -> logits ? logSoftmax(output) : logShares(output, SMALLEST))
        .toList();
  }

  static float[] logSoftmax(double[] outputs) {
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

  /** {@code floor} is added to each share. One output is the share of the second of two classes. */
  static float[] logShares(double[] outputs, double floor) {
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
