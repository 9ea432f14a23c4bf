package dev.mutarank.engine.rank;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Layout;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * The default method: shallow XGBoost trees that correct the pooled score. It learns only from
 * labels that the model never saw, and is the pooled score unless they show that the trees help.
 *
 * @param boosted false for the pooled score alone
 */
record BoostedPool(boolean boosted) implements Method {
  private static final int FEWEST_OF_EACH = 20;
  private static final int FOLDS = 5;
  private static final int ROUNDS = 40;
  private static final Map<String, Object> SETTINGS =
      Map.of("max_depth", 2, "eta", 0.05, "lambda", 20, "min_child_weight", 5);
  private static final double LOWEST_SCORE = 1e-30;
  private static final double HIGHEST_SCORE = 1 - 1e-7;

  @Override
  public String name() {
    return boosted ? Methods.DEFAULT : Methods.POOLED;
  }

  @Override
  public String description() {
    return boosted ? "the pooled opinion, corrected by XGBoost" : "the pooled opinion alone";
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    if (!layout.isPooled()) {
      throw new BadInputException(
          "this bundle has no cross-fitted mutants to pool; prepare it with the default recipe and enough labels");
    }
    if (!boosted) {
      return Json.bytes(Trees.NONE);
    }
    List<Labeled> heldOut = rows.stream().filter(Labeled::heldOut).toList();
    long mistakes = heldOut.stream().filter(Labeled::wrong).count();
    if (Math.min(mistakes, heldOut.size() - mistakes) < FEWEST_OF_EACH) {
      progress.note(
          "Ranking by the pooled score. XGBoost joins in once labels that the model never saw (--held-out) show %d mistakes and as many right answers"
              .formatted(FEWEST_OF_EACH));
      return Json.bytes(Trees.NONE);
    }
    if (!Xgboost.isAvailable()) {
      progress.warn(Xgboost.HOW_TO_INSTALL + ". Going on with the pooled score");
      return Json.bytes(Trees.NONE);
    }
    if (!improves(heldOut)) {
      progress.note("Ranking by the pooled score: XGBoost does not improve it on held-out labels");
      return Json.bytes(Trees.NONE);
    }

    Trees trees = boost(heldOut, ROUNDS, SETTINGS);
    progress.note(
        String.format(
            Locale.ROOT,
            "Fitted the XGBoost ranker on %,d held-out labels, which show %,d mistakes",
            heldOut.size(),
            mistakes));
    return Json.bytes(trees);
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Trees trees = Json.parse(parameters, Trees.class).checked(featurizer.names().size());
    return features -> 1 / (1 + Math.exp(-margin(features) - trees.sum(features.values())));
  }

  /** Trees that correct the pooled score on {@code rows}. */
  static Trees boost(List<Labeled> rows, int rounds, Map<String, Object> settings) {
    float[] margins = new float[rows.size()];
    for (int i = 0; i < margins.length; i++) {
      margins[i] = (float) margin(rows.get(i).features());
    }
    return Xgboost.fit(
        Rows.of(rows, row -> row.features().values(), Labeled::wrong), margins, rounds, settings);
  }

  /** Whether trees lower the log loss of rows that they never saw by over its standard error. */
  private static boolean improves(List<Labeled> rows) {
    SummaryStatistics gains = new SummaryStatistics();
    for (int fold = 0; fold < FOLDS; fold++) {
      Trees trees = boost(allBut(fold, rows), ROUNDS, SETTINGS);
      for (int i = fold; i < rows.size(); i += FOLDS) {
        Labeled row = rows.get(i);
        gains.addValue(logLoss(row, 0) - logLoss(row, trees.sum(row.features().values())));
      }
    }
    return gains.getMean() > Math.sqrt(gains.getVariance() / gains.getN());
  }

  private static List<Labeled> allBut(int fold, List<Labeled> rows) {
    return IntStream.range(0, rows.size())
        .filter(i -> i % FOLDS != fold)
        .mapToObj(rows::get)
        .toList();
  }

  private static double logLoss(Labeled row, double correction) {
    double logOdds = margin(row.features()) + correction;
    return Math.log1p(Math.exp(row.wrong() ? -logOdds : logOdds));
  }

  private static double margin(Features features) {
    double pooled =
        Math.min(HIGHEST_SCORE, Math.max(LOWEST_SCORE, features.values()[Featurizer.POOLED]));
    return Math.log(pooled / (1 - pooled));
  }
}
