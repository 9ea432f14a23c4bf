package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.gnn.Inference;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.gnn.Rewiring;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

@Command(
    name = "speed",
    description = "Times prepare and the demo, and the tuned mutants against full-graph passes.")
final class SpeedBenchmark extends Benchmark {
  private static final int MUTANTS_PER_NODE = 8;
  private static final int FULL_PASSES = 40;
  private static final int ROUNDS = 5;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Path cora = places.graph("cora");
    places.publish("commands", commands(cora, scratch.path("cora.bundle")));
    Graph graph = GraphFiles.AS_THEY_ARE.read(cora, Progress.SILENT);
    MarkdownTable table =
        new MarkdownTable(
            "Model",
            "One full pass per mutant",
            "Structure mutants",
            "Ratio",
            "Feature mutants",
            "Ratio");
    for (String name : List.of("gcn", "gat", "graphsage", "tagcn")) {
      Path file = cora.resolve("models/published-" + name + ".safetensors");
      table.row(verdicts(name, PygModel.of(file).load(Progress.SILENT), graph));
    }
    places.publish("verdicts", table);
  }

  private static String commands(Path cora, Path bundle) throws IOException, InterruptedException {
    TimedCommand.run(Arguments.of("--version"));
    Path model = cora.resolve("models/published-gcn.safetensors");
    Arguments prepare = Arguments.prepare(model, cora, cora.resolve("train-labels.csv"));

    Map<String, TimedCommand> runs = new LinkedHashMap<>();
    runs.put("`prepare`, Cora's published GCN", TimedCommand.run(prepare.with("--out", bundle)));

    runs.put("`demo --exit`", TimedCommand.run(Arguments.of("demo", "--exit", "--port", 0)));
    MarkdownTable table = new MarkdownTable("Command", "Seconds", "Peak memory, GiB");
    runs.forEach(
        (name, run) ->
            table.row(
                name,
                "%.0f".formatted(run.seconds()),
                run.peakBytes() == 0 ? "" : "%.1f".formatted(run.peakBytes() / Memory.GIB)));
    return table.toString();
  }

  /**
   * Verdicts per second, each the median of the rounds. The three ways take turns, so that noise
   * hits them alike.
   */
  private static String[] verdicts(String name, Network model, Graph graph) {
    int nodes = graph.nodes().count();
    SplittableRandom random = new SplittableRandom(0);
    int[] all = IntStream.range(0, nodes).toArray();
    List<Rewiring> mutants = new ArrayList<>();
    for (int i = 0; i < nodes * MUTANTS_PER_NODE; i++) {
      int node = i % nodes;
      int[] others = random.ints(1 + i % 4, 0, nodes).filter(other -> other != node).toArray();
      mutants.add(new Rewiring(node, others));
    }
    float[] factors = {1.05f, 1.1f, 1.15f, 1.2f};
    double[][] rates = new double[3][ROUNDS];
    try (Compute compute = new Compute("auto");
        Compute noCache = new Compute("auto", 0)) {
      Inference tuned = new Inference(model, graph.edges(), graph.nodes().features(), compute);
      List<Inference> plain =
          mutants.stream()
              .limit(FULL_PASSES)
              .map(
                  mutant ->
                      new Inference(
                          model, mutant.applyTo(graph.edges()), graph.nodes().features(), noCache))
              .toList();
      for (int round = 0; round < ROUNDS; round++) {
        rates[0][round] = rate(FULL_PASSES, () -> plain.forEach(pass -> pass.predict(all)));
        rates[1][round] = rate(mutants.size(), () -> tuned.predictRewired(mutants));
        // Otherwise every round but the first would only look up the answers.
        tuned.edgesChanged();
        rates[2][round] = rate(nodes * factors.length, () -> tuned.predictScaled(all, factors));
      }
    }
    double[] median =
        Arrays.stream(rates)
            .mapToDouble(rounds -> Arrays.stream(rounds).sorted().toArray()[ROUNDS / 2])
            .toArray();
    return new String[] {
      name,
      "%,.0f".formatted(median[0]),
      "%,.0f".formatted(median[1]),
      "%,.0f".formatted(median[1] / median[0]),
      "%,.0f".formatted(median[2]),
      "%,.0f".formatted(median[2] / median[0])
    };
  }

  private static double rate(int verdicts, Runnable work) {
    return verdicts / Timing.seconds(work);
  }
}
