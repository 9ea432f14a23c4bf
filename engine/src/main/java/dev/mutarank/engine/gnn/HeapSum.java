package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A block's weighted sums over neighbours, as a plain loop. It records no gradient. PyTorch's
 * sparse product calls a library for each edge, on one core.
 */
final class HeapSum implements UnaryOperator<NDArray> {
  /** Edges per parallel job. */
  private static final int SLICE = 1 << 18;

  private final int targets;
  private final int[] firstEntry;
  private final int[] sources;
  private final float[] weights;
  private final Compute compute;
  private int entries;

  HeapSum(Block block, Weighting weighting, Compute compute) {
    this.compute = compute;
    targets = block.targetRows();
    firstEntry = new int[targets + 1];
    sources = new int[block.size()];
    weights = new float[block.size()];
    weighting.fill(block, this::add);
    for (int target = 0; target < targets; target++) {
      firstEntry[target + 1] += firstEntry[target];
    }
  }

  private void add(int target, int source, float weight) {
    firstEntry[target + 1]++;
    sources[entries] = source;
    weights[entries++] = weight;
  }

  @Override
  public NDArray apply(NDArray sourceRows) {
    Tensor given = Tensor.of(sourceRows);
    int[] shape = given.shape().clone();
    shape[0] = targets;
    Tensor sums = Tensor.zeros(shape);
    int width = Math.toIntExact(sourceRows.getShape().slice(1).size());
    int slices = 1 + entries / SLICE;
    List<Integer> jobs = IntStream.range(0, slices).boxed().toList();
    Parallel.map(
        jobs,
        slice -> {
          int end = (int) ((slice + 1L) * targets / slices);
          for (int target = (int) ((long) slice * targets / slices); target < end; target++) {
            sum(target, given.data(), width, sums.data());
          }
          return slice;
        });
    return compute.upload(sums);
  }

  /** Eight columns at a time stay in registers, so the reads of many neighbours overlap. */
  private void sum(int target, float[] rows, int width, float[] sums) {
    int column = 0;
    for (; column + 8 <= width; column += 8) {
      sumEight(target, rows, width, column, sums);
    }
    for (; column < width; column++) {
      float sum = 0;
      for (int entry = firstEntry[target]; entry < firstEntry[target + 1]; entry++) {
        sum += weights[entry] * rows[sources[entry] * width + column];
      }
      sums[target * width + column] = sum;
    }
  }

  private void sumEight(int target, float[] rows, int width, int column, float[] sums) {
    float a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
    for (int entry = firstEntry[target]; entry < firstEntry[target + 1]; entry++) {
      int at = sources[entry] * width + column;
      float w = weights[entry];
      a += w * rows[at];
      b += w * rows[at + 1];
      c += w * rows[at + 2];
      d += w * rows[at + 3];
      e += w * rows[at + 4];
      f += w * rows[at + 5];
      g += w * rows[at + 6];
      h += w * rows[at + 7];
    }
    int at = target * width + column;
    sums[at] = a;
    sums[at + 1] = b;
    sums[at + 2] = c;
    sums[at + 3] = d;
    sums[at + 4] = e;
    sums[at + 5] = f;
    sums[at + 6] = g;
    sums[at + 7] = h;
  }
}
