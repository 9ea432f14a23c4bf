package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Sums each target's neighbours, weighted by a softmax over its edges. */
final class Attention {
  private final Compute compute;
  private final int[] firstEdge;
  private final SparseMatrix sourceOfEdge;
  private final SparseMatrix targetOfEdge;
  private final SparseMatrix edgesOfTarget;

  /** With {@code oneLoopEach}, every node's self loops are replaced by exactly one. */
  Attention(Block block, boolean oneLoopEach, Compute compute) {
    this.compute = compute;
    this.firstEdge = new int[block.targetRows() + 1];
    IntArrayList sources = new IntArrayList(block.size());
    IntArrayList targets = new IntArrayList(block.size());
    SparseMatrix.Builder incidence = new SparseMatrix.Builder(block.size());
    for (int target = 0; target < block.targetRows(); target++) {
      sources.addElements(
          sources.size(), block.source(), block.firstEdge()[target], block.degree(target));
      for (int loop = oneLoopEach ? 1 : block.loops()[target]; loop > 0; loop--) {
        sources.add(block.self()[target]);
      }
      while (targets.size() < sources.size()) {
        incidence.add(target, targets.size(), 1);
        targets.add(block.self()[target]);
      }
      firstEdge[target + 1] = sources.size();
    }
    sourceOfEdge = SparseMatrix.selecting(compute, sources.toIntArray(), block.sourceRows());
    targetOfEdge = SparseMatrix.selecting(compute, targets.toIntArray(), block.sourceRows());
    edgesOfTarget = incidence.build(compute, block.targetRows(), sources.size());
  }

  /**
   * Returns [targets, members, heads, width].
   *
   * @param values [sources, members, heads, width]
   * @param asSource each row's part of an edge's score where it is the source: [sources, members,
   *     heads, 1]
   * @param asTarget the same where it is the target
   */
  NDArray attend(NDArray values, NDArray asSource, NDArray asTarget, float negativeSlope) {
    if (firstEdge[firstEdge.length - 1] == 0) {
      return edgesOfTarget.times(sourceOfEdge.times(values));
    }
    NDArray scores =
        ai.djl.nn.Activation.leakyRelu(
            sourceOfEdge.times(asSource).add(targetOfEdge.times(asTarget)), negativeSlope);
    NDArray weights = scores.sub(compute.upload(largestPerTarget(Tensor.of(scores)))).exp();
    NDArray total = edgesOfTarget.times(weights).add(1e-16f);
    return edgesOfTarget.times(sourceOfEdge.times(values).mul(weights)).div(total);
  }

  /**
   * Replaces each score by its target's largest, so that exp cannot overflow. DJL has no
   * scatter-max.
   */
  private Tensor largestPerTarget(Tensor scores) {
    float[] data = scores.data();
    int width = data.length / scores.shape()[0];
    for (int target = 0; target + 1 < firstEdge.length; target++) {
      int start = firstEdge[target] * width;
      int end = firstEdge[target + 1] * width;
      for (int i = start + width; i < end; i++) {
        data[i] = Math.max(data[i], data[i - width]);
      }
      for (int i = end - width - 1; i >= start; i--) {
        data[i] = data[i + width];
      }
    }
    return scores;
  }
}
