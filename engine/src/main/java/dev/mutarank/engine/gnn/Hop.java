package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Block} on the device. Its matrices are built on first use and then reused. */
final class Hop {
  private final Block block;
  private final Compute compute;
  private final Function<Weighting, UnaryOperator<NDArray>> newSum;
  private final Map<Weighting, UnaryOperator<NDArray>> sums = new EnumMap<>(Weighting.class);
  private final Map<Boolean, Attention> attentions = new HashMap<>();
  private @Nullable UnaryOperator<NDArray> ownRows;

  private @Nullable Largest largest;

  private Hop(Block block, Function<Weighting, UnaryOperator<NDArray>> newSum, Compute compute) {
    this.block = block;
    this.newSum = newSum;
    this.compute = compute;
  }

  /** The hops of a plan. They may be used until the scope of their first use ends. */
  static List<Hop> of(Plan plan, Compute compute) {
    return of(plan, (block, weighting) -> weighting.matrix(block, compute)::times, compute);
  }

  /**
   * Gives hops as {@link #of} does, for passes that are not differentiated. On a processor, those
   * of all calls share their sums.
   */
  static Supplier<List<Hop>> forAnswers(Plan plan, Compute compute) {
    if (compute.manager().getDevice().isGpu()) {
      return () -> of(plan, compute);
    }
    IdentityHashMap<Block, Map<Weighting, HeapSum>> shared = new IdentityHashMap<>();
    return () ->
        of(
            plan,
            (block, weighting) ->
                shared
                    .computeIfAbsent(block, key -> new EnumMap<>(Weighting.class))
                    .computeIfAbsent(weighting, key -> new HeapSum(block, key, compute)),
            compute);
  }

  private static List<Hop> of(
      Plan plan, BiFunction<Block, Weighting, UnaryOperator<NDArray>> newSum, Compute compute) {
    IdentityHashMap<Block, Hop> hops = new IdentityHashMap<>();
    return plan.blocks().stream()
        .map(
            block ->
                hops.computeIfAbsent(
                    block,
                    key -> new Hop(block, weighting -> newSum.apply(block, weighting), compute)))
        .toList();
  }

  /** Per target, the weighted sum of its neighbours' rows. */
  NDArray sum(Weighting weighting, NDArray sources) {
    return sums.computeIfAbsent(weighting, newSum).apply(sources);
  }

  /** Per target, its own row. */
  NDArray own(NDArray sources) {
    if (ownRows == null) {
      ownRows =
          block.keepsRowOrder()
              ? rows -> rows
              : SparseMatrix.selecting(compute, block.self(), block.sourceRows())::times;
    }
    return ownRows.apply(sources);
  }

  /** Per target, the largest of its neighbours' values in each place. */
  NDArray largest(NDArray sources) {
    if (largest == null) {
      largest = new Largest(block, compute);
    }
    return largest.of(sources);
  }

  Attention attention(boolean oneLoopEach) {
    return attentions.computeIfAbsent(oneLoopEach, key -> new Attention(block, key, compute));
  }
}
