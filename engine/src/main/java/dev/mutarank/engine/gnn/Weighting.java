package dev.mutarank.engine.gnn;

import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;

/** How much each edge counts when a node sums its neighbours. */
enum Weighting {
  SUM,
  MEAN,
  /** Divided by the root of both ends' degrees. */
  SYMMETRIC,
  /** As above, after each node's self loops are replaced by exactly one. */
  SYMMETRIC_WITH_LOOP,
  /** As above, but the loop counts twice on a node that had none. */
  SYMMETRIC_WITH_DOUBLE_LOOP;

  /** Receives a matrix's entries, row after row. */
  @FunctionalInterface
  interface Entries {
    void add(int target, int source, float weight);
  }

  SparseMatrix matrix(Block block, Compute compute) {
    SparseMatrix.Builder matrix = new SparseMatrix.Builder(block.size());
    fill(block, matrix::add);
    return matrix.build(compute, block.targetRows(), block.sourceRows());
  }

  void fill(Block block, Entries matrix) {
    for (int target = 0; target < block.targetRows(); target++) {
      int degree = block.degree(target) + block.unread()[target];
      float standsFor = (float) degree / Math.max(1, block.degree(target));
      int loops = block.loops()[target];
      float scale = targetScale(degree, loops);
      for (int edge = block.firstEdge()[target]; edge < block.firstEdge()[target + 1]; edge++) {
        matrix.add(
            target,
            block.source()[edge],
            standsFor * scale * sourceScale(block.sourceDegree()[edge], block.sourceLoops()[edge]));
      }
      if (loopWeight(loops) > 0) {
        matrix.add(
            target, block.self()[target], scale * loopWeight(loops) * sourceScale(degree, loops));
      }
    }
  }

  boolean readsSourceDegrees() {
    return this != SUM && this != MEAN;
  }

  private int loopWeight(int loops) {
    return switch (this) {
      case SUM, MEAN, SYMMETRIC -> loops;
      case SYMMETRIC_WITH_LOOP -> 1;
      case SYMMETRIC_WITH_DOUBLE_LOOP -> loops > 0 ? 1 : 2;
    };
  }

  private float targetScale(int degree, int loops) {
    return this == MEAN ? 1f / Math.max(1, degree + loops) : sourceScale(degree, loops);
  }

  private float sourceScale(int degree, int loops) {
    if (!readsSourceDegrees()) {
      return 1;
    }
    int total = degree + loopWeight(loops);
    return total == 0 ? 0 : 1 / (float) Math.sqrt(total);
  }
}
