package dev.mutarank.engine.gnn.internal;

/**
 * Where and how a network joins the states of a graph's nodes into one.
 *
 * @param before the number of the first layer that reads the joined state; if that is the number of
 *     layers, the nodes' outputs are joined
 */
public record Pooling(int before, Readout readout) {
  /** PyTorch Geometric's global_mean_pool, global_add_pool and global_max_pool. */
  public enum Readout {
    MEAN,
    SUM,
    MAX
  }
}
