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
 * @param neighbourCap the most neighbours of a node that structure mutants read; with 0, all
 */
public record MutantPlan(
    int structureMutants,
    List<Float> featureOffsets,
    List<Stack> stacks,
    String method,
    int neighbourCap) {
  /** With exact structure mutants. */
  public MutantPlan(
      int structureMutants, List<Float> featureOffsets, List<Stack> stacks, String method) {
    this(structureMutants, featureOffsets, stacks, method, 0);
  }

  /** The features, edges and labels that a stack of model mutants trains and runs on. */
  public enum Diet {
    /** What the model reads, with all labels that are not held out. */
    AS_THE_MODEL,
    /**
     * Scaled features and one two-way edge per linked pair. Member k leaves out fold k and joins
     * the pool.
     */
    TWO_WAY_FOLDS,
    /** As above, but on the edges as given, whose direction may matter. */
    ONE_WAY_FOLDS;

    boolean isCrossFitted() {
      return this != AS_THE_MODEL;
    }
  }

  /** Model mutants that train as one wide pass. */
  public record Stack(
      String name, Architecture architecture, int members, Schedule schedule, Diet diet) {
    boolean crossFitted() {
      return diet.isCrossFitted();
    }
  }

  /** {@code count} offsets, evenly spaced from {@code first} to {@code last}. */
  public static List<Float> offsets(float first, float last, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> first + (last - first) * i / Math.max(1, count - 1))
        .toList();
  }
}
