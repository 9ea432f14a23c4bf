package dev.mutarank.engine.gnn;

import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The labeled nodes that a stack trains on.
 *
 * @param classes each node's class
 * @param folds per node, the one member that must not see its label, or -1 where all may
 */
public record Examples(int[] nodes, int[] classes, int[] folds) {

  /** Every member sees every label. */
  public static Examples all(int[] nodes, int[] classes) {
    return new Examples(nodes, classes, IntStream.range(0, nodes.length).map(i -> -1).toArray());
  }

  /** Those at the given places. */
  Examples at(int[] places) {
    UnaryOperator<int[]> pick = all -> Arrays.stream(places).map(i -> all[i]).toArray();
    return new Examples(pick.apply(nodes), pick.apply(classes), pick.apply(folds));
  }

  /**
   * Weights [nodes, members, classes] whose dot product with log-probabilities sums each member's
   * mean loss.
   */
  Tensor lossWeights(int members, int classCount) {
    float[] weights = new float[nodes.length * members * classCount];
    for (int member = 0; member < members; member++) {
      int hidden = member;
      long seen = Arrays.stream(folds).filter(fold -> fold != hidden).count();
      for (int i = 0; i < nodes.length; i++) {
        weights[(i * members + member) * classCount + classes[i]] =
            folds[i] == member ? 0 : -1f / seen;
      }
    }
    return new Tensor(new int[] {nodes.length, members, classCount}, weights);
  }
}
