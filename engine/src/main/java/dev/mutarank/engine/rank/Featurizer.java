package dev.mutarank.engine.rank;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.rank.internal.AnswerView;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns an input's outcomes into {@link Features}: one definition for fitting and for serving.
 * Thread-safe.
 */
public final class Featurizer {
  /** The place of the pooled score among the named features. */
  static final int POOLED = 0;

  /** The place of the part of it that is the rival's. */
  static final int RIVAL = 1;

  /** Starts the name of each feature that is taken from the input itself. */
  public static final String INPUT = "input.";

  /** The roles whose values are features themselves. */
  private static final Set<Group.Role> AS_THEY_ARE =
      EnumSet.of(Group.Role.ATTRIBUTES, Group.Role.FLAG, Group.Role.MEASURES, Group.Role.RELATIONS);

  private final Layout layout;
  private final Pool pool;
  private final List<String> families;
  private final List<String> names;
  private final AnswerView task;
  private final int folds;

  /** For a model that gives one class. */
  public Featurizer(Layout layout, Pool pool) {
    this(layout, pool, new AnswerView.OfClasses(layout.classes(), Costs.NONE));
  }

  /** The task's type is internal. */
  public Featurizer(Layout layout, Pool pool, AnswerView task) {
    this.task = task;
    this.layout = layout;
    this.pool = pool;
    families = layout.families();
    names = namesOf(layout);
    folds =
        layout.groups().stream()
            .filter(group -> group.role() == Group.Role.CROSS_FITTED)
            .mapToInt(Group::size)
            .max()
            .orElse(0);
  }

  /** The named features of any bundle with this layout. */
  public static List<String> namesOf(Layout layout) {
    return Stream.of(
            Stream.of(
                "pooled",
                "pooled.rival",
                "model.answer",
                "model.confidence",
                "model.margin",
                "spread"),
            layout.families().stream().map(family -> "kills." + family),
            Evidence.signalNames(layout).stream().map(signal -> "lead." + signal),
            layout.groups().stream()
                .flatMap(
                    group ->
                        switch (group.role()) {
                          case ATTRIBUTES ->
                              group.subjects().stream().map(subject -> INPUT + subject);
                          case RELATIONS ->
                              IntStream.range(0, group.size()).mapToObj(Violations::feature);
                          case MEASURES -> group.subjects().stream();
                          case FLAG -> Stream.of(flagName(group));
                          default -> Stream.<String>empty();
                        }))
        .flatMap(part -> part)
        .toList();
  }

  static String flagName(Group flag) {
    return "flag." + flag.name();
  }

  public Layout layout() {
    return layout;
  }

  /** What reads answers from its features. The type is internal. */
  public AnswerView task() {
    return task;
  }

  public List<String> names() {
    return names;
  }

  /** The features of an input that no mutant trained on. The outcomes may come in any order. */
  public Features of(String id, List<Outcome> outcomes) {
    return of(Evidence.of(id, layout, outcomes, Evidence.ALL_FOLDS));
  }

  public Features of(Evidence evidence) {
    int answer = evidence.answer();
    double[] model = evidence.model();
    double[] probabilities = evidence.probabilities();
    double[][] signals = evidence.signals();
    boolean spared = evidence.isSpared();
    if (spared) {
      Arrays.fill(signals, model);
    }
    double[] opinion = spared ? probabilities : pool.opinion(signals, model, evidence.isBare());
    int rival = bestOther(opinion, evidence.isNoClass() ? -1 : answer);
    DoubleArrayList values =
        DoubleArrayList.of(
            Math.min(1, sumBut(opinion, answer)),
            opinion[rival],
            answer,
            probabilities[answer],
            lead(probabilities, answer),
            spread(evidence, answer));
    families.forEach(family -> values.add(killRate(evidence, family, answer)));
    for (double[] signal : signals) {
      values.add(lead(signal, answer));
    }
    for (int index = 0; index < layout.groups().size(); index++) {
      Group.Role role = layout.groups().get(index).role();
      if (AS_THEY_ARE.contains(role)) {
        for (float value : evidence.outcomes().get(index).values()) {
          values.add((double) value);
        }
      }
    }
    return new Features(
            evidence.id(),
            answer,
            floats(probabilities),
            kills(evidence, answer),
            floats(values.toDoubleArray()),
            rival,
            spared ? Features.SPARED : modelVotes(evidence, rival))
        .answering(evidence.isNoClass() ? Features.NO_CLASS : "");
  }

  /**
   * The features as if the family had no mutants. Without model mutants, confidence stands in for
   * the pool.
   */
  public Features without(String family, Features features) {
    BitSet kills = (BitSet) features.kills().clone();
    kills.andNot(layout.bitsOf(family));
    float[] values = features.values().clone();
    for (int i = 0; i < values.length; i++) {
      String name = names.get(i);
      boolean fromPool = Stream.of("pooled", "spread", "lead.").anyMatch(name::startsWith);
      boolean own =
          name.equals("kills." + family)
              || (family.equals(Violations.FAMILY) && name.startsWith(Violations.FAMILY + "."));
      if (own || (fromPool && family.equals(Group.MODEL_FAMILY))) {
        values[i] = i == POOLED ? (float) features.doubt() : 0;
      }
    }
    return new Features(
            features.id(),
            features.answer(),
            features.probabilities(),
            kills,
            values,
            features.rival(),
            features.rivalVotes())
        .answering(features.noClass());
  }

  private static BitSet kills(Evidence evidence, int answer) {
    BitSet kills = new BitSet();
    int bit = 0;
    for (int index = 1; index < evidence.outcomes().size(); index++) {
      for (int vote : evidence.outcomes().get(index).votes()) {
        kills.set(bit++, evidence.layout().groups().get(index).kills(vote, answer));
      }
    }
    return kills;
  }

  private double killRate(Evidence evidence, String family, int answer) {
    int kills = 0;
    int mutants = 0;
    for (int index = 0; index < layout.groups().size(); index++) {
      Group group = layout.groups().get(index);
      if (group.hasMutants() && group.family().equals(family)) {
        for (int member : evidence.members(group)) {
          kills += group.kills(evidence.outcomes().get(index).votes()[member], answer) ? 1 : 0;
          mutants++;
        }
      }
    }
    return (double) kills / mutants;
  }

  private int modelVotes(Evidence evidence, int votedClass) {
    int votes = 0;
    for (int index = 0; index < layout.groups().size(); index++) {
      if (layout.groups().get(index).family().equals(Group.MODEL_FAMILY)) {
        for (int vote : evidence.outcomes().get(index).votes()) {
          votes += vote == votedClass ? 1 : 0;
        }
      }
    }
    return votes;
  }

  /** The range of the answer's probability among one fold's mutants, averaged over the folds. */
  private double spread(Evidence evidence, int answer) {
    float[] lowest = new float[folds];
    float[] highest = new float[folds];
    Arrays.fill(lowest, Float.POSITIVE_INFINITY);
    Arrays.fill(highest, Float.NEGATIVE_INFINITY);
    for (int index = 0; index < layout.groups().size(); index++) {
      Group group = layout.groups().get(index);
      if (group.role() == Group.Role.CROSS_FITTED) {
        for (int fold : evidence.members(group)) {
          float logProbability =
              evidence.outcomes().get(index).values()[fold * layout.classes().size() + answer];
          lowest[fold] = Math.min(lowest[fold], logProbability);
          highest[fold] = Math.max(highest[fold], logProbability);
        }
      }
    }
    DoubleSummaryStatistics ranges = new DoubleSummaryStatistics();
    for (int fold = 0; fold < folds; fold++) {
      if (!(lowest[fold] > highest[fold])) {
        ranges.accept(Math.exp(highest[fold]) - Math.exp(lowest[fold]));
      }
    }
    return ranges.getAverage();
  }

  private static double sumBut(double[] shares, int leftOut) {
    DoubleSummaryStatistics others = new DoubleSummaryStatistics();
    for (int c = 0; c < shares.length; c++) {
      if (c != leftOut) {
        others.accept(shares[c]);
      }
    }
    return others.getSum();
  }

  /** How far the answer is ahead of the best other class. */
  private static double lead(double[] support, int answer) {
    return support[answer] - support[bestOther(support, answer)];
  }

  private static int bestOther(double[] support, int answer) {
    int best = answer == 0 ? 1 : 0;
    for (int c = 0; c < support.length; c++) {
      best = c != answer && support[c] > support[best] ? c : best;
    }
    return best;
  }

  private static float[] floats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }
}
