package dev.mutarank.engine.rank;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Says in words what the mutants made of an input. */
public final class Reasons {
  private final List<String> classes;
  private final int modelMutants;
  private final Map<String, BitSet> inputFamilies = new LinkedHashMap<>();

  public Reasons(Layout layout) {
    classes = layout.classes();
    modelMutants = layout.bitsOf(Group.MODEL_FAMILY).cardinality();
    layout.families().stream()
        .filter(family -> !family.equals(Group.MODEL_FAMILY))
        .forEach(family -> inputFamilies.put(family, layout.bitsOf(family)));
  }

  /** The queue line for an input with the given score. */
  public Ranked line(Features features, float score) {
    return new Ranked(features.id(), score, classes.get(features.answer()), reason(features));
  }

  private String reason(Features features) {
    StringJoiner reason = new StringJoiner("; ");
    if (features.rivalVotes() > 0) {
      reason.add(
          features.rivalVotes()
              + " of "
              + modelMutants
              + " model mutants say "
              + classes.get(features.rival()));
    }
    inputFamilies.forEach(
        (family, bits) -> {
          int kills = features.killsAmong(bits);
          if (kills > 0) {
            reason.add(kills + " of " + bits.cardinality() + " " + family + " mutants flip it");
          }
        });
    if (features.kills().isEmpty()) {
      reason.add("no mutant disagrees");
    }
    return reason
        .add(
            "the model is "
                + Math.round(100 * features.probabilities()[features.answer()])
                + "% sure")
        .toString();
  }
}
