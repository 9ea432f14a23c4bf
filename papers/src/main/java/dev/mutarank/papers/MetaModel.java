package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * The thesis's M1, M2 and M3: a logistic regression on ensemble variation and the model's least
 * confidence, margin or entropy, both standardized.
 */
final class MetaModel extends PaperMethod {
  static final String NAME = "meta-model";

  private final UncertaintyScore score;

  record Fitted(Scaling scaling, BitModel regression) {}

  MetaModel(UncertaintyScore score) {
    super(
        score == UncertaintyScore.CONFIDENCE ? NAME : NAME + "-" + score.word(),
        "logistic regression on " + score.title() + " and ensemble variation",
        Basis.MUTANTS,
        Score.PROBABILITY);
    this.score = score;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return PaperMethods.hasEnsemble(layout);
  }

  /** On the labels that the model never saw, if there are any. */
  @Override
  public byte[] fit(List<Labeled> all, Layout layout, long seed, Progress progress) {
    BitMethod.requireMutants(layout.bitsOf(Group.MODEL_FAMILY).cardinality());
    int variation = variationIn(layout);
    List<Labeled> rows =
        all.stream().anyMatch(Labeled::heldOut)
            ? all.stream().filter(Labeled::heldOut).toList()
            : all;
    BitMethod.requireBothOutcomes(rows.stream().filter(Labeled::wrong).count(), rows.size());
    Scaling scaling =
        standardizing(rows.stream().map(row -> pair(row.features(), variation)).toList());
    Rows scaled =
        Rows.of(rows, row -> scaling.apply(pair(row.features(), variation)), Labeled::wrong);
    return Json.bytes(new Fitted(scaling, LogisticRegression.fit(scaled)));
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Fitted fitted = Json.parse(parameters, Fitted.class);
    fitted.regression().check(2);
    int variation = variationIn(featurizer.layout());
    return features ->
        fitted.regression().probability(fitted.scaling().apply(pair(features, variation)));
  }

  /**
   * The kill rate, and not the kill bits: it leaves out the mutants that trained on a reference
   * row.
   */
  private static int variationIn(Layout layout) {
    return Featurizer.namesOf(layout).indexOf("kills." + Group.MODEL_FAMILY);
  }

  private float[] pair(Features features, int variation) {
    return new float[] {(float) score.of(features), features.values()[variation]};
  }

  private static Scaling standardizing(List<float[]> pairs) {
    List<DescriptiveStatistics> columns =
        IntStream.range(0, 2)
            .mapToObj(i -> pairs.stream().mapToDouble(pair -> pair[i]).toArray())
            .map(DescriptiveStatistics::new)
            .toList();
    return new Scaling(
        Tensor.vector(2, i -> columns.get(i).getMean()).data(),
        Tensor.vector(2, i -> 1 / Math.max(1e-6, columns.get(i).getStandardDeviation())).data());
  }
}
