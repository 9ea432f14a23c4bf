package dev.mutarank.engine.table;

import dev.mutarank.engine.runtime.Scores;
import java.util.List;
import java.util.stream.Stream;

/**
 * Cross-fitted tree models, of which number k never saw fold k.
 *
 * @param floor 0 where they give logits; else they give shares, to each of which this is added
 */
public record TreeStack(String name, List<Forest> members, double floor) {
  /** Per row, [members, classes] log-probabilities. */
  List<float[]> run(List<TableRow> rows, TreeInputs inputs, int classes) {
    RowBatch features = new RowBatch(List.of());
    List<float[]> scores =
        Stream.generate(() -> new float[members.size() * classes]).limit(rows.size()).toList();
    for (int member = 0; member < members.size(); member++) {
      int fold = member;
      if (member == 0 || !inputs.isShared()) {
        features = new RowBatch(rows.stream().map(row -> inputs.of(row, fold, fold)).toList());
      }
      List<double[]> sums = members.get(member).sums(features);
      for (int row = 0; row < sums.size(); row++) {
        float[] logs =
            floor == 0 ? Scores.logSoftmax(sums.get(row)) : Scores.logShares(sums.get(row), floor);
        System.arraycopy(logs, 0, scores.get(row), member * classes, classes);
      }
    }
    return scores;
  }
}
