package dev.mutarank.engine.node;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Examples;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.gnn.Training;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Retraining;
import dev.mutarank.engine.tensor.Compute;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** The model's own layers, trained afresh on the bundle's labels and the added ones. */
public final class NodeRetraining implements Retraining {
  private static final Schedule SCHEDULE = new Schedule(List.of(40), 0.02f, 5e-4f, 0.5f, 0);
  private static final int WIDTH = 16;

  private final Graph graph;
  private final Map<String, Integer> labels;
  private final Architecture architecture;
  private final Compute compute;

  /** Without a model, a GCN stands in. */
  public NodeRetraining(NodeParts parts, Graph graph, Compute compute) {
    this.graph = graph;
    this.compute = compute;
    labels = parts.settings().labels();
    Architecture own = parts.model().architecture();
    architecture =
        parts.model().isBlank()
            ? Architecture.of(own.inputs(), Layer.Gcn.of(WIDTH), Layer.Gcn.of(own.classes()))
            : own.trainable();
  }

  @Override
  public String description() {
    return "the model's layers (or without a model a GCN), trained afresh on the bundle's labels and the new ones";
  }

  @Override
  public int[] answers(Map<String, Integer> added, List<String> asked, long seed) {
    Map<String, Integer> all = new TreeMap<>(labels);
    all.putAll(added);
    all.keySet().removeIf(id -> graph.nodes().number(id) < 0);
    SplittableRandom random = Seeds.stream(seed, "retraining");
    Network trained =
        Training.run(
                Network.random(architecture, 1, random),
                graph.edges(),
                graph.nodes().features(),
                Examples.all(
                    numbers(all.keySet()),
                    all.values().stream().mapToInt(Integer::intValue).toArray()),
                SCHEDULE,
                random,
                compute,
                () -> {})
            .get(0);
    // A cache would outlive this one use.
    try (Compute uncached = new Compute(compute.deviceName(), 0)) {
      return GraphView.asGiven(graph)
          .inference(trained, uncached)
          .predict(numbers(asked))
          .rows()
          .stream()
          .mapToInt(scores -> Outcome.largest(scores, 0, scores.length))
          .toArray();
    }
  }

  private int[] numbers(Collection<String> ids) {
    return ids.stream().mapToInt(graph.nodes()::number).toArray();
  }
}
