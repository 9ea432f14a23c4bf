package dev.mutarank.engine.kind;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Deals labels over the folds of cross-fitted mutants. */
public final class Folds {
  private static final int FEWEST_LABELS = 50;

  private Folds() {}

  /**
   * Whether mutants can learn from so many labels of so many classes. If not, the user is warned.
   */
  public static boolean areEnough(int labels, long classes, Progress progress) {
    boolean enough = labels >= FEWEST_LABELS && classes >= 2;
    if (labels == 0) {
      progress.warn("falling back to the model's own confidence, since there are no labels yet");
    } else if (!enough) {
      progress.warn(
          "falling back to the model's own confidence: mutants need %d labels of 2 or more classes, and there are %d of %d"
              .formatted(FEWEST_LABELS, labels, classes));
    }
    return enough;
  }

  /** The labeled ids in an order in which dealing them round spreads each class evenly. */
  public static List<String> order(Map<String, Integer> labels, long seed) {
    return Seeds.sample(
            labels.keySet().stream().sorted().toList(),
            Integer.MAX_VALUE,
            Seeds.stream(seed, "folds"))
        .stream()
        .sorted(Comparator.comparing(id -> requireNonNull(labels.get(id))))
        .toList();
  }
}
