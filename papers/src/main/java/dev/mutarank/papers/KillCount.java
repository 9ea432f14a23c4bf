package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Scorer;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * Orders by how many model mutants an input kills. The theses give no rule for ties.
 *
 * @param tieBreak a number from 0 to 1 that orders inputs with equal counts
 */
record KillCount(String name, String description, Predicate<Layout> scope, Scorer tieBreak)
    implements Method {
  /** Killing-based GraphPrior, with ties broken by the margin. */
  static KillCount graphPrior() {
    return new KillCount(
        "graphprior-kills",
        "GraphPrior: how many model mutants an input kills",
        layout -> !PaperMethods.isDeep(layout),
        Uncertainty::margin);
  }

  /** Ensemble variation, with ties broken at random. */
  static KillCount variation() {
    return new KillCount(
        "variation",
        "how many of the ensemble's members contradict the model",
        PaperMethods::hasEnsemble,
        features -> Seeds.stream(0, "variation/" + features.id()).nextDouble());
  }

  @Override
  public boolean givesProbabilities() {
    return false;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return scope.test(layout);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    BitMethod.requireMutants(layout.bitsOf(Group.MODEL_FAMILY).cardinality());
    return new byte[0];
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) {
    BitSet mutants = featurizer.layout().bitsOf(Group.MODEL_FAMILY);
    return features ->
        (features.killsAmong(mutants) + tieBreak.score(features) / 2) / (mutants.cardinality() + 1);
  }
}
