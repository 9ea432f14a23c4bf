package dev.mutarank.engine.kind;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Seeds;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Deals labels over the folds of cross-fitted mutants. */
public final class Folds {
  private Folds() {}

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
