package dev.mutarank.engine.rank;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Layout;
import java.util.List;

/**
 * Needs no labels: the inputs that break a relation, worst first, and then the others by
 * confidence.
 */
final class ViolationsFirst implements Method {
  @Override
  public String name() {
    return Methods.RELATIONS;
  }

  @Override
  public String description() {
    return "broken relations first, then the model's confidence";
  }

  @Override
  public boolean givesProbabilities() {
    return false;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return !new Violations(layout).relations().isEmpty();
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    if (!appliesTo(layout)) {
      throw new BadInputException("this bundle has no relations; prepare it with --relations");
    }
    return new byte[0];
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) {
    Violations violations = new Violations(featurizer.layout());
    return features ->
        violations.worst(features) > 0
            ? (1 + violations.worst(features)) / 2
            : features.doubt() / 2;
  }
}
