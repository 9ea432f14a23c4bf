package dev.mutarank.benchmarks;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Examples;
import dev.mutarank.engine.gnn.GcnExport;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.gnn.Training;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A generated graph with a GCN for it, as files. Each node has ten edges on average, listed in both
 * directions, and degrees follow a power law with the exponent 2.5. Two thirds of the edges stay
 * within a class. One node in 20 is labeled, and the model trains on a fifth of those.
 */
record SkewedGraph(Path folder, int nodes) {
  static final int EDGES_PER_NODE = 10;
  private static final int CLASSES = 8;
  private static final int FEATURES = 32;
  private static final int ONE_LABELED_IN = 20;
  private static final double SIGNAL = 0.55;

  /** Returns the largest degree. */
  int write() {
    SplittableRandom random = Seeds.stream(nodes, "graph");
    Nodes all =
        new Nodes(
            IntStream.range(0, nodes).mapToObj(String::valueOf).toList(),
            IntStream.range(0, FEATURES).mapToObj(i -> "f" + i).toList(),
            IntStream.range(0, nodes).mapToObj(node -> features(node, random)).toList());
    Graph graph = new Graph(all, edges(random));
    GraphFiles.write(graph, folder);
    CsvOutput.write(
        folder.resolve("labels.csv"),
        List.of("id", "label"),
        IntStream.range(0, nodes / ONE_LABELED_IN)
            .mapToObj(node -> List.of(String.valueOf(node), label(node))));
    AtomicFile.write(
        folder.resolve("model.safetensors"),
        out -> Safetensors.write(GcnExport.stateDict(train(graph, random)), out));
    return IntStream.range(0, nodes)
        .map(node -> graph.edges().sources(node).length)
        .max()
        .orElseThrow();
  }

  Arguments prepare() {
    return Arguments.prepare(
        folder.resolve("model.safetensors"), folder, folder.resolve("labels.csv"));
  }

  int unlabeledCount() {
    return nodes - nodes / ONE_LABELED_IN;
  }

  Input unlabeled(int number) {
    return Input.of(String.valueOf(nodes / ONE_LABELED_IN + number));
  }

  static String label(int node) {
    return String.valueOf(node % CLASSES);
  }

  private static FeatureRow features(int node, SplittableRandom random) {
    IntToDoubleFunction drawn =
        i -> random.nextGaussian() + (i % CLASSES == node % CLASSES ? SIGNAL : 0);
    return FeatureRow.of(
        Tensor.vector(FEATURES, i -> Math.rint(100 * drawn.applyAsDouble(i)) / 100).data());
  }

  private Edges edges(SplittableRandom random) {
    // Each class's hubs are spread over its members, so that labels fall on hubs by chance alone.
    int[] byRank = Seeds.permutation(nodes / CLASSES, random);
    IntUnaryOperator member =
        ofClass ->
            CLASSES * byRank[(int) (byRank.length * Math.pow(random.nextDouble(), 3))] + ofClass;
    return Edges.collect(
        nodes,
        visitor -> {
          for (long left = (long) nodes * EDGES_PER_NODE / 2; left > 0; ) {
            int from = member.applyAsInt(random.nextInt(CLASSES));
            int to =
                member.applyAsInt(
                    random.nextDouble() < 0.62 ? from % CLASSES : random.nextInt(CLASSES));
            if (from != to) {
              visitor.edge(from, to);
              visitor.edge(to, from);
              left--;
            }
          }
        });
  }

  private Network train(Graph graph, SplittableRandom random) {
    int[] seen = IntStream.range(0, nodes / ONE_LABELED_IN / 5).toArray();
    try (Compute compute = new Compute("cpu")) {
      return Training.run(
              Network.random(
                  Architecture.of(FEATURES, Layer.Gcn.of(16), Layer.Gcn.of(CLASSES)), 1, random),
              graph.edges(),
              graph.nodes().features(),
              Examples.all(seen, Arrays.stream(seen).map(node -> node % CLASSES).toArray()),
              Schedule.usual(100),
              random,
              compute,
              () -> {})
          .get(0);
    }
  }
}
