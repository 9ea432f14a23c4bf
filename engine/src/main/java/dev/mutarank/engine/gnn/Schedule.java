package dev.mutarank.engine.gnn;

import java.util.List;

/**
 * How to train: Adam on the log loss, one step an epoch.
 *
 * @param epochs the epochs after which the weights are kept, ascending; the last ends the run
 * @param dropout the share of hidden values dropped in each epoch
 * @param inputDropout the same for features, with one mask for a whole stack
 */
public record Schedule(
    List<Integer> epochs, float rate, float weightDecay, float dropout, float inputDropout) {

  /** The settings of PyTorch Geometric's examples, which the NodeRank paper also uses. */
  public static Schedule usual(Integer... epochs) {
    return new Schedule(List.of(epochs), 0.01f, 5e-4f, 0.5f, 0);
  }

  public int lastEpoch() {
    return epochs.get(epochs.size() - 1);
  }
}
