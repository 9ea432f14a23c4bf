package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Block} on the device. Its matrices are built on first use and then reused. */
final class Hop {
  private final Block block;
  private final Compute compute;
  private final Map<Weighting, SparseMatrix> sums = new EnumMap<>(Weighting.class);
  private final Map<Boolean, Attention> attentions = new HashMap<>();
  private @Nullable UnaryOperator<NDArray> ownRows;

  private @Nullable Largest largest;

  private Hop(Block block, Compute compute) {
    this.block = block;
    this.compute = compute;
  }

  /** The hops of a plan. They may be used until the scope of their first use ends. */
  static List<Hop> of(Plan plan, Compute compute) {
    return plan.blocks().stream().map(block -> new Hop(block, compute)).toList();
  }

  /** Per target, the weighted sum of its neighbours' rows. */
  NDArray sum(Weighting weighting, NDArray sources) {
    return sums.computeIfAbsent(weighting, key -> key.matrix(block, compute)).times(sources);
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
