package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The largest value among each target's neighbours. DJL has no scatter, so neighbours meet in
 * pairs, round after round, until one is left per target.
 */
final class Largest {
  private final List<SparseMatrix[]> rounds = new ArrayList<>();
  private final SparseMatrix winners;

  Largest(Block block, Compute compute) {
    int[][] left = new int[block.targetRows()][];
    Arrays.setAll(
        left,
        target ->
            IntStream.concat(
                    Arrays.stream(
                        block.source(), block.firstEdge()[target], block.firstEdge()[target + 1]),
                    block.loops()[target] > 0
                        ? IntStream.of(block.self()[target])
                        : IntStream.empty())
                .toArray());
    int rows = block.sourceRows();
    while (Arrays.stream(left).anyMatch(rivals -> rivals.length > 1)) {
      rows = addRound(left, rows, compute);
    }
    SparseMatrix.Builder last = new SparseMatrix.Builder(left.length);
    IntStream.range(0, left.length)
        .filter(target -> left[target].length > 0)
        .forEach(target -> last.add(target, left[target][0], 1));
    winners = last.build(compute, left.length, rows);
  }

  /** Zero for a target without neighbours, as in PyTorch Geometric. */
  NDArray of(NDArray sources) {
    NDArray state = sources;
    for (SparseMatrix[] pair : rounds) {
      state = pair[0].times(state).maximum(pair[1].times(state));
    }
    return winners.times(state);
  }

  /** Returns how many rows the round leaves. An odd one out meets itself. */
  private int addRound(int[][] left, int rows, Compute compute) {
    IntArrayList first = new IntArrayList();
    IntArrayList second = new IntArrayList();
    for (int target = 0; target < left.length; target++) {
      int[] rivals = left[target];
      left[target] =
          IntStream.range(first.size(), first.size() + (rivals.length + 1) / 2).toArray();
      for (int i = 0; i < rivals.length; i += 2) {
        first.add(rivals[i]);
        second.add(rivals[Math.min(i + 1, rivals.length - 1)]);
      }
    }
    rounds.add(
        new SparseMatrix[] {
          SparseMatrix.selecting(compute, first.toIntArray(), rows),
          SparseMatrix.selecting(compute, second.toIntArray(), rows)
        });
    return first.size();
  }
}
