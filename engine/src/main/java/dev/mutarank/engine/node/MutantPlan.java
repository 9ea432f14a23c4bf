package dev.mutarank.engine.node;

import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Schedule;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The mutants that a recipe asks for.
 *
 * @param structureMutants how many times each node is joined to 1 to 4 others
 * @param featureOffsets each α of a mutant with the features {@code X + αX}
 * @param method the bundle's first ranker
 */
public record MutantPlan(
    int structureMutants, List<Float> featureOffsets, List<Stack> stacks, String method) {

  /**
   * Model mutants that train as one wide pass.
   *
   * @param crossFitted whether member k leaves out fold k of the labels and joins the pool. Such
   *     mutants read scaled features and simple undirected edges; others read what the model does.
   */
  public record Stack(
      String name,
      Architecture architecture,
      int members,
      Schedule schedule,
      boolean crossFitted) {}

  /** {@code count} offsets, evenly spaced from {@code first} to {@code last}. */
  public static List<Float> offsets(float first, float last, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> first + (last - first) * i / Math.max(1, count - 1))
        .toList();
  }
}
