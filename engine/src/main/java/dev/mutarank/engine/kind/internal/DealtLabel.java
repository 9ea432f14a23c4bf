package dev.mutarank.engine.kind.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.Folds;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Trained;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A label, with the fold of cross-fitted mutants that never sees it. */
public record DealtLabel(String id, int label, int fold) {
  /** Deals the labels so that each class is spread evenly over the folds. */
  public static List<DealtLabel> deal(Map<String, Integer> labels, int folds, long seed) {
    List<String> ids = Folds.order(labels, seed);
    return IntStream.range(0, ids.size())
        .mapToObj(
            i -> new DealtLabel(ids.get(i), requireNonNull(labels.get(ids.get(i))), i % folds))
        .toList();
  }

  public Trained.Reference of(Input input, Set<String> heldOut) {
    return new Trained.Reference(input, label, fold, heldOut.contains(id));
  }
}
