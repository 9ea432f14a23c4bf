package dev.mutarank.engine.rank;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;

/** Fits XGBoost's binary classifier and hands its trees over as plain arrays. */
public final class Xgboost {
  /** What to tell a user whose system cannot load the library. */
  public static final String HOW_TO_INSTALL =
      "XGBoost needs the OpenMP library: run 'apt-get install libgomp1' or 'dnf install libgomp' on Linux, 'brew install libomp' on macOS, or install the Visual C++ Redistributable on Windows";

  private Xgboost() {}

  /** Whether the native library loads. */
  public static boolean isAvailable() {
    try {
      new DMatrix(new float[1], 1, 1, Float.NaN).dispose();
      return true;
    } catch (XGBoostError | LinkageError e) {
      return false;
    }
  }

  /**
   * Trees whose sum, added to a row's margin, is the log-odds of its target.
   *
   * @param settings XGBoost's own parameters; another objective gives the sum its own meaning
   */
  public static Trees fit(Rows rows, float[] margins, int rounds, Map<String, Object> settings) {
    Map<String, Object> parameters =
        new HashMap<>(Map.of("objective", "binary:logistic", "nthread", 1, "verbosity", 0));
    parameters.putAll(settings);
    try {
      DMatrix matrix = new DMatrix(rows.cells(), rows.size(), rows.width(), Float.NaN);
      try {
        matrix.setLabel(rows.labels());
        matrix.setBaseMargin(margins);
        return export(XGBoost.train(matrix, parameters, rounds, Map.of(), null, null));
      } finally {
        matrix.dispose();
      }
    } catch (XGBoostError | IOException e) {
      throw new IllegalStateException("XGBoost failed: " + e.getMessage(), e);
    }
  }

  private static Trees export(Booster booster) throws XGBoostError, IOException {
    try {
      JsonNode model = Json.parse(booster.toByteArray("json"), JsonNode.class);
      return new Trees(
          model
              .at("/learner/gradient_booster/model/trees")
              .valueStream()
              .map(Xgboost::tree)
              .toList());
    } finally {
      booster.dispose();
    }
  }

  private static Trees.Tree tree(JsonNode tree) {
    int[] below = ints(tree.path("left_children"));
    int[] feature = ints(tree.path("split_indices"));
    float[] value = new float[feature.length];
    for (int node = 0; node < feature.length; node++) {
      feature[node] = below[node] < 0 ? -1 : feature[node];
      value[node] = tree.path("split_conditions").path(node).floatValue();
    }
    return new Trees.Tree(feature, value, below, ints(tree.path("right_children")));
  }

  private static int[] ints(JsonNode array) {
    return array.valueStream().mapToInt(JsonNode::asInt).toArray();
  }
}
