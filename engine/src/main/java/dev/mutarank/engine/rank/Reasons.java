package dev.mutarank.engine.rank;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.internal.AnswerView;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Says in words what the mutants made of an input. */
public final class Reasons {
  /** Starts the reason of an answer that is no class. */
  public static final String NO_CLASS = "the answer is none of the classes";

  private final List<String> classes;
  private final int modelMutants;
  private final boolean hasMutants;
  private final Map<String, BitSet> inputFamilies = new LinkedHashMap<>();

  /** The kill bits of input mutants that change one named part. */
  private final Map<String, BitSet> nudges = new LinkedHashMap<>();

  /** The columns that a flag may name, by the place of that flag among the named features. */
  private final Map<Integer, List<String>> flags = new LinkedHashMap<>();

  /** The place of the strangeness among the named features, or -1. */
  private final int strangeness;

  private final Violations violations;
  private final AnswerView task;

  public Reasons(Layout layout) {
    this(layout, Costs.NONE);
  }

  public Reasons(Layout layout, Costs costs) {
    this(layout, new AnswerView.OfClasses(layout.classes(), costs));
  }

  /** The task's type is internal. */
  public Reasons(Layout layout, AnswerView task) {
    this.task = task;
    violations = new Violations(layout);
    List<String> names = Featurizer.namesOf(layout);
    strangeness = names.indexOf(Group.STRANGENESS.name());
    layout.groups().stream()
        .filter(group -> group.role() == Group.Role.FLAG)
        .forEach(group -> flags.put(names.indexOf(Featurizer.flagName(group)), group.subjects()));
    classes = layout.classes();
    hasMutants = layout.mutants() > 0;
    modelMutants = layout.bitsOf(Group.MODEL_FAMILY).cardinality();
    layout.families().stream()
        .filter(family -> !family.equals(Group.MODEL_FAMILY) && !family.equals(Violations.FAMILY))
        .forEach(family -> inputFamilies.put(family, layout.bitsOf(family)));
    int bit = 0;
    for (Group group : layout.groups().stream().filter(Group::hasMutants).toList()) {
      for (int mutant = 0;
          group.role() == Group.Role.MUTANTS && mutant < group.subjects().size();
          mutant++) {
        nudges
            .computeIfAbsent(group.subjects().get(mutant), name -> new BitSet())
            .set(bit + mutant);
        inputFamilies.remove(group.family());
      }
      bit += group.size();
    }
  }

  /** The queue line for an input with the given score. */
  public Ranked line(Features features, float score) {
    return new Ranked(
        features.id(),
        score,
        task.predicted(features),
        reason(features),
        task.expectedCost(features, score),
        isUnfamiliar(features),
        suggestion(features));
  }

  /** The queue line for an input, whose reason starts with the scorer's own. */
  public Ranked line(Features features, Scorer scorer) {
    Scorer.Explained explained = scorer.explain(features);
    Ranked line = line(features, (float) explained.score());
    return explained.reason().isEmpty()
        ? line
        : line.because(explained.reason() + "; " + line.reason());
  }

  /** Without mutants or probabilities, nothing favours one of several other classes. */
  private String suggestion(Features features) {
    boolean known =
        hasMutants
            || !Features.allEqual(features.probabilities())
            || (classes.size() == 2 && !features.isNoClass());
    return known ? task.rival(features) : "";
  }

  private boolean isUnfamiliar(Features features) {
    return strangeness >= 0 && features.values()[strangeness] > 1;
  }

  private String reason(Features features) {
    StringJoiner reason = new StringJoiner("; ").setEmptyValue("only the model's class is known");
    if (features.isNoClass()) {
      reason.add(NO_CLASS);
    }
    // A task's own words say more than the mutants' votes do.
    String own = task.reason(features);
    if (!own.isEmpty()) {
      reason.add(own);
    }
    violations.broken(features).forEach(relation -> reason.add("it breaks '" + relation + "'"));
    if (own.isEmpty() && features.rivalVotes() > 0) {
      reason.add(
          features.rivalVotes()
              + " of "
              + modelMutants
              + " model mutants say "
              + classes.get(features.rival()));
    }
    if (features.isNoClass()) {
      return reason.toString();
    }
    inputFamilies.forEach(
        (family, bits) -> {
          int kills = features.killsAmong(bits);
          if (kills > 0) {
            reason.add(kills + " of " + bits.cardinality() + " " + family + " mutants flip it");
          }
        });
    StringJoiner flipping =
        new StringJoiner(" or ", "a small change in ", " flips it").setEmptyValue("");
    nudges.forEach(
        (subject, bits) -> {
          if (features.kills().intersects(bits)) {
            flipping.add(subject);
          }
        });
    if (flipping.length() > 0) {
      reason.add(flipping.toString());
    }
    if (features.rivalVotes() == Features.SPARED) {
      reason.add("the first pass ran no mutants");
    } else if (own.isEmpty() && hasMutants && features.kills().isEmpty()) {
      reason.add("no mutant disagrees");
    }
    flags.forEach(
        (place, columns) -> {
          int flag = (int) features.values()[place];
          if (flag != 0 && Math.abs(flag) <= columns.size()) {
            reason.add(
                columns.get(Math.abs(flag) - 1)
                    + (flag > 0 ? " has an unseen category" : " is missing"));
          }
        });
    if (isUnfamiliar(features)) {
      reason.add("it is unlike the labeled inputs");
    }
    if (!Features.allEqual(features.probabilities())) {
      reason.add(
          "the model is "
              + Math.round(100 * features.probabilities()[features.answer()])
              + "% sure");
    }
    return reason.toString();
  }
}
