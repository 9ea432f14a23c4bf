package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * MLPrior's ranker: XGBoost on a row's attributes and kill bits, fitted on where the model is
 * wrong.
 */
final class MlPrior extends PaperMethod {
  static final String NAME = "mlprior";

  MlPrior() {
    super(
        NAME,
        "MLPrior: XGBoost on a row's attributes and all kill bits",
        Basis.MUTANTS,
        Score.PROBABILITY);
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return attributes(layout) > 0;
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    return Json.bytes(Learner.XGBOOST.fit(rows(rows, layout), seed));
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Layout layout = featurizer.layout();
    BitModel model = Json.parse(parameters, BitModel.class);
    model.check(attributes(layout) + layout.mutants());
    Function<Features, float[]> vector = vectorIn(layout);
    return features -> model.probability(vector.apply(features));
  }

  /** The labels' attributes and kill bits. Labels that can teach nothing are refused. */
  static Rows rows(List<Labeled> labels, Layout layout) {
    if (attributes(layout) == 0) {
      throw new BadInputException(
          "this bundle keeps no attributes; prepare a table with --recipe paper");
    }
    BitMethod.requireBothOutcomes(labels.stream().filter(Labeled::wrong).count(), labels.size());
    Learner.requireLibraries(List.of(Learner.XGBOOST));
    return Rows.of(labels, vectorIn(layout).compose(Labeled::features), Labeled::wrong);
  }

  static Function<Features, float[]> vectorIn(Layout layout) {
    int attributes = attributes(layout);
    int mutants = layout.mutants();
    return features -> vector(features, attributes, mutants);
  }

  static int attributes(Layout layout) {
    return layout.groups().stream()
        .filter(group -> group.role() == Group.Role.ATTRIBUTES)
        .mapToInt(Group::size)
        .sum();
  }

  /** Among the named features, only the flag comes after the attributes. */
  private static float[] vector(Features features, int attributes, int mutants) {
    float[] vector = new float[attributes + mutants];
    System.arraycopy(
        features.values(), features.values().length - 1 - attributes, vector, 0, attributes);
    features.kills().stream().forEach(bit -> vector[attributes + bit] = 1);
    return vector;
  }
}
