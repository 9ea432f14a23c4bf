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

/**
 * Ensemble variation: how many model mutants contradict the model. The thesis gives no rule for
 * ties; here they fall at random.
 */
final class Variation implements Method {
  @Override
  public String name() {
    return "variation";
  }

  @Override
  public String description() {
    return "how many of the ensemble's members contradict the model";
  }

  @Override
  public boolean givesProbabilities() {
    return false;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return PaperMethods.isDeep(layout) && layout.families().contains(Group.MODEL_FAMILY);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    BitMethod.requireMutants(layout.bitsOf(Group.MODEL_FAMILY).cardinality());
    return new byte[0];
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) {
    BitSet members = featurizer.layout().bitsOf(Group.MODEL_FAMILY);
    return features ->
        (features.killsAmong(members)
                + Seeds.stream(0, "variation/" + features.id()).nextDouble() / 2)
            / (members.cardinality() + 1);
  }
}
