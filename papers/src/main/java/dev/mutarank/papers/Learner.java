package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Xgboost;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The papers' four learners, each with the defaults of the Python library that the authors used.
 */
enum Learner {
  LOGISTIC("logistic regression"),
  FOREST("a random forest"),
  XGBOOST("XGBoost"),
  LIGHTGBM("LightGBM");

  private static final int TREES = 100;

  /** The share of distinct rows in a bootstrap sample. */
  private static final double BOOTSTRAP_SHARE = 0.632;

  private final String title;

  Learner(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  static void requireLibraries(List<Learner> learners) {
    if ((learners.contains(FOREST) || learners.contains(XGBOOST)) && !Xgboost.isAvailable()) {
      throw new BadInputException(Xgboost.HOW_TO_INSTALL);
    }
    if (learners.contains(LIGHTGBM)) {
      LightGbm.load();
    }
  }

  BitModel fit(Rows rows, long seed) {
    return switch (this) {
      case LOGISTIC -> LogisticRegression.fit(rows);
      case FOREST -> forest(rows, seed);
      case XGBOOST -> boost(rows);
      case LIGHTGBM -> BitModel.ofTrees(0, LightGbm.fit(rows, TREES), true);
    };
  }

  /**
   * XGBoost's forest mode. On targets of 0 and 1, squared error picks the splits that Gini impurity
   * does.
   */
  private static BitModel forest(Rows rows, long seed) {
    Map<String, Object> settings =
        Map.of(
            "objective",
            "reg:squarederror",
            "num_parallel_tree",
            TREES,
            "eta",
            1,
            "lambda",
            0,
            "max_depth",
            64,
            "subsample",
            BOOTSTRAP_SHARE,
            "colsample_bynode",
            1 / Math.sqrt(rows.width()),
            "seed",
            seed);
    return BitModel.ofTrees(0, Xgboost.fit(rows, new float[rows.size()], 1, settings), false);
  }

  private static BitModel boost(Rows rows) {
    double mistakes =
        (double) IntStream.range(0, rows.size()).filter(row -> rows.targets()[row]).count();
    float start = (float) Math.log((mistakes + 0.5) / (rows.size() - mistakes + 0.5));
    float[] margins = new float[rows.size()];
    Arrays.fill(margins, start);
    return BitModel.ofTrees(start, Xgboost.fit(rows, margins, TREES, Map.of()), true);
  }
}
