package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * MLPrior with one of the four other rankers of its paper. They read the same features as {@link
 * MlPrior}, each scaled to run from 0 to 1 among the labels.
 */
final class MlPriorVariant extends PaperMethod {
  private final Class<? extends MistakeModel> type;

  /** It gets the rows, and how many of their features are attributes. */
  private final BiFunction<Rows, Integer, MistakeModel> learner;

  /** {@code model} is the JSON of a {@link MistakeModel}. */
  record Fitted(Scaling scaling, byte[] model) {}

  private MlPriorVariant(
      String name,
      String title,
      Class<? extends MistakeModel> type,
      BiFunction<Rows, Integer, MistakeModel> learner) {
    super(
        MlPrior.NAME + "-" + name,
        "MLPrior: " + title + " on a row's attributes and all kill bits",
        Basis.MUTANTS,
        Score.PROBABILITY);
    this.type = type;
    this.learner = learner;
  }

  static List<MlPriorVariant> all() {
    return List.of(
        new MlPriorVariant(
            "tree", "a decision tree", BitModel.class, (rows, unused) -> DecisionTree.fit(rows)),
        new MlPriorVariant(
            "knn", "five nearest neighbours", NearestNeighbours.class, NearestNeighbours::fit),
        new MlPriorVariant(
            "logistic",
            Learner.LOGISTIC.title(),
            BitModel.class,
            (rows, unused) -> LogisticRegression.fit(rows)),
        new MlPriorVariant(
            "bayes",
            "Gaussian naive Bayes",
            NaiveBayes.class,
            (rows, unused) -> NaiveBayes.fit(rows)));
  }

  @Override
  public byte[] fit(List<Labeled> labels, Layout layout, long seed, Progress progress) {
    Rows rows = MlPrior.rows(labels, layout);
    int attributes = MlPrior.attributes(layout);
    Scaling scaling = toUnitRange(rows, attributes);
    Rows scaled = new Rows(rows.features().stream().map(scaling::apply).toList(), rows.targets());
    return Json.bytes(new Fitted(scaling, Json.bytes(learner.apply(scaled, attributes))));
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Fitted fitted = Json.parse(parameters, Fitted.class);
    int width = MlPrior.attributes(featurizer.layout()) + featurizer.layout().mutants();
    Scaling scaling = fitted.scaling();
    if (scaling.centre().length != width || scaling.factor().length != width) {
      throw new IOException("its scaling is for other features");
    }
    MistakeModel model = Json.parse(fitted.model(), type);
    model.check(width);
    Function<Features, float[]> vector = MlPrior.vectorIn(featurizer.layout());
    return features -> model.probability(scaling.apply(vector.apply(features)));
  }

  /** Kill bits stay as they are, and an attribute that never varies is only shifted. */
  private static Scaling toUnitRange(Rows rows, int attributes) {
    Scaling scaling = new Scaling(new float[rows.width()], new float[rows.width()]);
    Arrays.fill(scaling.factor(), 1);
    for (int i = 0; i < attributes; i++) {
      int column = i;
      DoubleSummaryStatistics range =
          rows.features().stream().mapToDouble(row -> row[column]).summaryStatistics();
      double span = range.getMax() - range.getMin();
      scaling.centre()[i] = (float) range.getMin();
      scaling.factor()[i] = span > Float.MIN_NORMAL ? (float) (1 / span) : 1;
    }
    return scaling;
  }
}
