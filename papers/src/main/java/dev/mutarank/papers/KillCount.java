package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Scorer;
import java.util.BitSet;
import java.util.List;

/** Killing-based GraphPrior. The thesis gives no rule for ties; here the margin breaks them. */
final class KillCount implements Method {
  @Override
  public String name() {
    return "graphprior-kills";
  }

  @Override
  public String description() {
    return "GraphPrior: how many model mutants an input kills";
  }

  @Override
  public boolean givesProbabilities() {
    return false;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return !PaperMethods.isDeep(layout);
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
        (features.killsAmong(mutants) + Uncertainty.margin(features) / 2)
            / (mutants.cardinality() + 1);
  }
}
