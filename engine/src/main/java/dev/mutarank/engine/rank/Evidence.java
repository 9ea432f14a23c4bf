package dev.mutarank.engine.rank;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One input's outcomes, in layout order.
 *
 * @param fold for a reference input, the one fold whose mutants never saw its label; otherwise
 *     {@link #ALL_FOLDS}
 */
public record Evidence(String id, Layout layout, List<Outcome> outcomes, int fold) {
  public static final int ALL_FOLDS = -1;

  /** One confident member must not be able to veto a class. */
  private static final double LOWEST_LOG_PROBABILITY = -12;

  private static final double BARE_CLASS = 0.85;
  private static final Outcome UNWATCHED = Outcome.of(Group.STRANGENESS, new float[1]);

  /** Takes the outcomes in any order. */
  public static Evidence of(String id, Layout layout, List<Outcome> outcomes, int fold) {
    if (isInOrder(outcomes, layout)) {
      return new Evidence(id, layout, List.copyOf(outcomes), fold);
    }
    Map<String, Outcome> byGroup = new HashMap<>();
    // A kind that is run without its bundle has no detector, and finds nothing strange.
    byGroup.put(UNWATCHED.group(), UNWATCHED);
    outcomes.forEach(outcome -> byGroup.put(outcome.group(), outcome));
    return new Evidence(
        id,
        layout,
        layout.groups().stream()
            .map(group -> requireNonNull(byGroup.get(group.name()), group.name()))
            .toList(),
        fold);
  }

  private static boolean isInOrder(List<Outcome> outcomes, Layout layout) {
    boolean inOrder = outcomes.size() == layout.groups().size();
    for (int i = 0; inOrder && i < outcomes.size(); i++) {
      inOrder = outcomes.get(i).group().equals(layout.groups().get(i).name());
    }
    return inOrder;
  }

  /** The names of {@link #signals}. */
  static List<String> signalNames(Layout layout) {
    return layout.groups().stream()
        .flatMap(
            group ->
                switch (group.role()) {
                  case CROSS_FITTED -> Stream.of(group.name());
                  case CONTEXT ->
                      IntStream.range(0, group.size())
                          .mapToObj(signal -> group.name() + "." + signal);
                  case MODEL, MUTANTS, ATTRIBUTES, FLAG, MEASURES, RELATIONS ->
                      Stream.<String>empty();
                })
        .toList();
  }

  boolean isNoClass() {
    return outcomes.get(0).isNoClass();
  }

  int answer() {
    return outcomes.get(0).answer();
  }

  /** Whether a first pass spared it the mutants. */
  boolean isSpared() {
    for (int index = 0; index < outcomes.size(); index++) {
      if (layout.groups().get(index).role() == Group.Role.CROSS_FITTED) {
        return outcomes.get(index).isNotRun();
      }
    }
    return false;
  }

  /** False for a reference input of which no prediction was logged, or one that is no class. */
  public boolean isAnswered() {
    return !isNoClass()
        && (outcomes.get(0).votes().length > 0 || !Features.allEqual(outcomes.get(0).values()));
  }

  /** Whether a class was logged without any probability. */
  boolean isBare() {
    return outcomes.get(0).votes().length > 0 && Features.allEqual(outcomes.get(0).values());
  }

  /** The model's probabilities as it gave them. */
  double[] probabilities() {
    float[] values = outcomes.get(0).values();
    double[] probabilities = new double[values.length];
    Arrays.setAll(probabilities, i -> Math.exp(values[i]));
    return probabilities;
  }

  /**
   * The model's log-probabilities as the pool takes them. Trees and logs give exact zeros, which
   * must not veto a class, and a bare class counts as a fairly sure one.
   */
  double[] model() {
    float[] given = outcomes.get(0).values();
    boolean declared = outcomes.get(0).votes().length > 0;
    double sureness = isNoClass() ? 1.0 / given.length : BARE_CLASS;
    float[] values =
        isBare() ? Prediction.ofScore(answer(), sureness, given.length).logProbabilities() : given;
    double[] logs = new double[values.length];
    Arrays.setAll(logs, i -> declared ? Math.max(LOWEST_LOG_PROBABILITY, values[i]) : values[i]);
    return logs;
  }

  /**
   * Per signal, the support for each class: a stack's mean log-probability, or a context signal.
   */
  double[][] signals() {
    int classes = layout.classes().size();
    List<double[]> signals = new ArrayList<>();
    for (int index = 0; index < outcomes.size(); index++) {
      Group group = layout.groups().get(index);
      float[] values = outcomes.get(index).values();
      if (group.role() == Group.Role.CROSS_FITTED) {
        int[] members = members(group);
        double[] mean = new double[classes];
        for (int member : members) {
          for (int c = 0; c < classes; c++) {
            mean[c] +=
                Math.max(LOWEST_LOG_PROBABILITY, values[member * classes + c]) / members.length;
          }
        }
        signals.add(mean);
      } else if (group.role() == Group.Role.CONTEXT) {
        for (int signal = 0; signal < group.size(); signal++) {
          signals.add(
              IntStream.range(signal * classes, (signal + 1) * classes)
                  .mapToDouble(i -> values[i])
                  .toArray());
        }
      }
    }
    return signals.toArray(double[][]::new);
  }

  /** The group's mutants that may speak of this input. */
  int[] members(Group group) {
    if (group.role() == Group.Role.CROSS_FITTED && fold != ALL_FOLDS) {
      return new int[] {fold};
    }
    int[] all = new int[group.size()];
    Arrays.setAll(all, member -> member);
    return all;
  }
}
