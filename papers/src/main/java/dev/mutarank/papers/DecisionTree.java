package dev.mutarank.papers;

import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Xgboost;
import java.util.Map;

/**
 * One fully grown tree, as a single round of XGBoost. On targets of 0 and 1, squared error picks
 * the splits that Gini impurity does, and a leaf holds its share of mistakes.
 */
final class DecisionTree {
  private static final Map<String, Object> SETTINGS =
      Map.of(
          "objective", "reg:squarederror",
          "tree_method", "exact",
          "eta", 1,
          "lambda", 0,
          "max_depth", 128);

  private DecisionTree() {}

  static BitModel fit(Rows rows) {
    return BitModel.ofTrees(0, Xgboost.fit(rows, new float[rows.size()], 1, SETTINGS), false);
  }
}
