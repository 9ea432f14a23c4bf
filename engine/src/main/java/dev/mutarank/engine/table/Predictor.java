package dev.mutarank.engine.table;

import dev.mutarank.engine.runtime.Scores;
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
    return outputs.stream().map(output -> Scores.logProbabilities(output, logits)).toList();
  }
}
