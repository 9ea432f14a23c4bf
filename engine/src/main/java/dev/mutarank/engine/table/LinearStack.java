package dev.mutarank.engine.table;

import dev.mutarank.engine.runtime.Scores;
import java.util.List;

/** Cross-fitted logistic regressions, of which number k never saw fold k. */
record LinearStack(LinearInputs inputs, List<double[]> members) {
  static final String NAME = "linear";

  /** Per row, [members, classes] log-probabilities. */
  List<float[]> run(List<TableRow> rows) {
    return rows.stream().map(inputs::encode).map(this::scores).toList();
  }

  private float[] scores(LinearInputs.Row row) {
    int classes = inputs.classes();
    float[] scores = new float[members.size() * classes];
    for (int member = 0; member < members.size(); member++) {
      float[] logs = Scores.logSoftmax(inputs.logits(row, members.get(member)));
      System.arraycopy(logs, 0, scores, member * classes, classes);
    }
    return scores;
  }
}
