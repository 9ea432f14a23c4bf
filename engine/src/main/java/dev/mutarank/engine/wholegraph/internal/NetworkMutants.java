package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.gnn.internal.Pooling;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A cross-fitted stack of small pooled graph networks. They sum over neighbours where most models
 * average, so that they do not share a model's blind spots.
 *
 * @param scales by which each feature is divided
 */
record NetworkMutants(float[] scales, PooledNetwork stack) {
  static final Group GROUP =
      new Group("networks", Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, NumberMutants.FOLDS);

  private static final int WIDTH = 24;
  private static final int PASSES = 15;
  private static final int FEWEST_STEPS = 60;
  private static final int MOST_STEPS = 2_000;
  private static final int LARGEST_BATCH = 32;

  /** A batch has about this many nodes and edges at most. */
  private static final int BATCH_SIZE = 8_000;

  private static final float RATE = 0.02f;
  private static final float WEIGHT_DECAY = 1e-5f;

  /** A labeled graph. */
  record Example(SmallGraph graph, DealtLabel label) {}

  /** The graphs' nodes have {@code features} features. */
  record Examples(List<Example> all, int features, int classes) {}

  static NetworkMutants train(Examples examples, long seed, Compute compute, Progress progress) {
    float[] scales = scales(examples);
    List<SmallGraph> graphs =
        examples.all.stream().map(one -> prepared(one.graph, scales)).toList();
    List<Stack.Example> targets =
        examples.all.stream()
            .map(
                one ->
                    new Stack.Example(random -> new float[0], one.label.label(), one.label.fold()))
            .toList();
    Layer convolution = new Layer.Sage(WIDTH, true, true, false, true);
    Architecture architecture =
        Architecture.of(
            scales.length + 1,
            convolution,
            convolution,
            convolution,
            Layer.Linear.of(WIDTH),
            Layer.Linear.of(examples.classes));
    Pooling pooling = new Pooling(3, Pooling.Readout.MEAN);
    Descent.Loss loss =
        (weights, picked) ->
            Stack.logLoss(
                architecture
                    .pooledLogits(weights, at(picked, graphs), pooling, compute)
                    .swapAxes(0, 1),
                at(picked, targets),
                compute);
    SplittableRandom random = Seeds.stream(seed, GROUP.name());
    Descent descent =
        Descent.of(
            graphs.size(), PASSES, batch(graphs), FEWEST_STEPS, MOST_STEPS, RATE, WEIGHT_DECAY);
    Map<String, Tensor> weights =
        descent.run(
            Network.random(architecture, GROUP.size(), random).weights(),
            graphs.size(),
            loss,
            random,
            compute,
            step -> progress.advance("Training networks", step, descent.steps()));
    return new NetworkMutants(
        scales, new PooledNetwork(new Network(architecture, GROUP.size(), weights), pooling));
  }

  List<float[]> run(List<SmallGraph> graphs, Compute compute) {
    return stack.run(graphs.stream().map(graph -> prepared(graph, scales)).toList(), compute);
  }

  /** With scaled features and links in both directions. A last feature is the node's degree. */
  private static SmallGraph prepared(SmallGraph graph, float[] scales) {
    Edges links = graph.edges().links();
    List<FeatureRow> rows = new ArrayList<>();
    for (FeatureRow row : graph.features()) {
      int count = row.columns().length;
      int[] columns = Arrays.copyOf(row.columns(), count + 1);
      columns[count] = scales.length;
      double degree = Math.log1p(links.sources(rows.size()).length);
      rows.add(
          new FeatureRow(
              columns,
              Tensor.vector(
                      count + 1, i -> i < count ? row.values()[i] / scales[columns[i]] : degree)
                  .data()));
    }
    return new SmallGraph(rows, links);
  }

  /** The mean size of each feature where it is not zero. */
  private static float[] scales(Examples examples) {
    double[] sums = new double[examples.features];
    int[] counts = new int[examples.features];
    for (Example example : examples.all) {
      for (FeatureRow row : example.graph.features()) {
        for (int i = 0; i < row.columns().length; i++) {
          sums[row.columns()[i]] += Math.abs(row.values()[i]);
          counts[row.columns()[i]]++;
        }
      }
    }
    return Tensor.vector(sums.length, i -> counts[i] == 0 ? 1 : sums[i] / counts[i]).data();
  }

  private static int batch(List<SmallGraph> graphs) {
    double size =
        graphs.stream().mapToLong(one -> one.size() + one.edges().count()).average().orElseThrow();
    return (int) Math.max(2, Math.min(LARGEST_BATCH, BATCH_SIZE / size));
  }

  private static <T> List<T> at(int[] places, List<T> all) {
    return Arrays.stream(places).mapToObj(all::get).toList();
  }
}
