package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.gnn.internal.Pooling;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.tensor.Compute;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One pass of a network over a batch of whole graphs. */
final class PooledPass {
  private final Pooling pooling;
  private final Hop joining;
  private int nextLayer = 1;

  private PooledPass(Pooling pooling, Hop joining) {
    this.pooling = pooling;
    this.joining = joining;
  }

  /** Of shape [graphs, members, classes], in the current scope. */
  static NDArray logits(
      Architecture architecture,
      Map<String, NDArray> weights,
      List<SmallGraph> graphs,
      Pooling pooling,
      Compute compute) {
    SmallGraph all = SmallGraph.union(graphs);
    Plan plan = Plan.whole(all.edges(), architecture);
    ForwardPass pass = new ForwardPass(architecture, weights);
    FeatureMatrix features =
        FeatureMatrix.of(all.features(), plan.inputNodes(), architecture.inputs());
    PooledPass pooled = new PooledPass(pooling, Hop.of(joining(graphs), compute).get(0));
    NDArray logits =
        pass.logits(
            pass.projectFeatures(features.upload(compute)),
            Hop.of(plan, compute),
            pooled::beforeNextLayer);
    return pooled.beforeNextLayer(logits);
  }

  private NDArray beforeNextLayer(NDArray state) {
    if (nextLayer++ != pooling.before()) {
      return state;
    }
    return switch (pooling.readout()) {
      case MEAN -> joining.sum(Weighting.MEAN, state);
      case SUM -> joining.sum(Weighting.SUM, state);
      case MAX -> joining.largest(state);
    };
  }

  /** Pooling is one more hop, in which each graph has its own nodes for neighbours. */
  private static Plan joining(List<SmallGraph> graphs) {
    int[] starts = new int[graphs.size() + 1];
    for (int i = 0; i < graphs.size(); i++) {
      starts[i + 1] = starts[i] + graphs.get(i).size();
    }
    int[] nodes = IntStream.range(0, starts[graphs.size()]).toArray();
    int[] nonePerGraph = new int[graphs.size()];
    int[] nonePerNode = new int[nodes.length];
    return new Plan(
        nodes,
        List.of(
            new Block(
                nodes.length,
                Arrays.copyOf(starts, graphs.size()),
                nonePerGraph,
                nonePerGraph,
                starts,
                nodes,
                nonePerNode,
                nonePerNode)));
  }
}
