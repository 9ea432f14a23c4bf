package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.evaluate.GoalCurves;
import dev.mutarank.engine.evaluate.GoalStudy;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.gnn.Examples;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.gnn.Training;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.node.NodePreparation;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Selector;
import dev.mutarank.engine.select.Selectors;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "selection",
    description = "Compare every selector for each goal on Cora and CiteSeer. About 5 minutes.")
final class SelectionBenchmark extends Benchmark {
  private static final int DRAWS = 50;
  private static final int MANY_DRAWS = 2_000;
  private static final List<Integer> SAMPLES = List.of(20, 50, 100);
  private static final int SEEDS = 5;
  private static final int FIRST_LABELS = 100;

  @Option(
      names = "--goals",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Goal> goals = List.of(Goal.values());

  @Option(names = "--methods", split = ",", description = "Default: all for each goal.")
  private List<String> methods = List.of();

  @Option(names = "--seeds", description = "For retraining. Default: 5.")
  private int seeds = SEEDS;

  @Option(
      names = "--no-test-nodes",
      description = "Retrain among the training nodes alone, to choose settings.")
  private boolean blind;

  @Override
  void run(Scratch scratch) throws IOException {
    Map<Goal, Map<String, GoalCurves>> found = new EnumMap<>(Goal.class);
    goals.forEach(goal -> found.put(goal, new LinkedHashMap<>()));
    Map<String, GoalCurves> closely = new LinkedHashMap<>();
    for (String dataset : QualityBenchmark.DATASETS) {
      try (Compute compute = new Compute("cpu")) {
        Path home = places.graph(dataset);
        NodeSubject subject =
            NodeSubject.read(
                PygModel.of(home.resolve("models/converged-gcn.safetensors")),
                home,
                GraphFiles.AS_THEY_ARE,
                home.resolve("train-labels.csv"),
                Optional.empty(),
                List.of(),
                Progress.SILENT);
        Map<String, String> test = LabelFile.read(home.resolve("test-labels.csv")).byId();
        Optional<GoalStudy> onTestNodes =
            goals.equals(List.of(Goal.RETRAINING))
                ? Optional.empty()
                : Optional.of(study(prepare(subject, compute), test, compute));
        if (goals.contains(Goal.ACCURACY)) {
          List<Selector> pair = List.of(Selectors.defaultFor(Goal.ACCURACY), Selectors.RANDOM);
          closely.put(dataset, onTestNodes.orElseThrow().accuracy(pair, SAMPLES, MANY_DRAWS));
        }
        List<Integer> budgets = List.of(test.size() / 10, test.size() * 3 / 10);
        for (Goal goal : found.keySet()) {
          GoalCurves curves =
              switch (goal) {
                case MISTAKES -> onTestNodes.orElseThrow().mistakes(selectors(goal), budgets, 1);
                case ACCURACY ->
                    onTestNodes.orElseThrow().accuracy(selectors(goal), SAMPLES, DRAWS);
                case RETRAINING -> retraining(subject, blind ? Map.of() : test, compute);
              };
          requireNonNull(found.get(goal)).put(dataset, curves);
        }
      }
    }
    for (Goal goal : goals) {
      places.publish("select-" + goal.word(), table(requireNonNull(found.get(goal))));
    }
    if (!closely.isEmpty()) {
      places.publish("select-accuracy-closely", table(closely));
    }
  }

  private List<Selector> selectors(Goal goal) {
    return Selectors.forGoal(goal).stream()
        .filter(selector -> methods.isEmpty() || methods.contains(selector.name()))
        .toList();
  }

  /** As in the study, the model starts weak: the GCN is trained again on 100 labels. */
  private GoalCurves retraining(NodeSubject full, Map<String, String> test, Compute compute)
      throws IOException {
    SplittableRandom random = Seeds.stream(0, "first labels");
    Map<String, Integer> few = new TreeMap<>();
    Seeds.sample(List.copyOf(full.labels().keySet()), FIRST_LABELS, random)
        .forEach(id -> few.put(id, full.labels().get(id)));
    Graph graph = full.graph();
    Network weak =
        Training.run(
                Network.random(full.model().architecture(), 1, random),
                graph.edges(),
                graph.nodes().features(),
                Examples.all(
                    few.keySet().stream().mapToInt(graph.nodes()::number).toArray(),
                    few.values().stream().mapToInt(Integer::intValue).toArray()),
                Schedule.usual(80),
                random,
                compute,
                () -> {})
            .get(0);
    Map<String, String> others = new HashMap<>(test);
    full.labels().forEach((id, label) -> others.put(id, full.classes().get(label)));
    others.keySet().removeAll(few.keySet());
    Bundle bundle = prepare(new NodeSubject(weak, graph, full.classes(), few, Set.of()), compute);
    return study(bundle, others, compute)
        .retraining(
            selectors(Goal.RETRAINING),
            List.of(0, 100, 300),
            seeds,
            bundle.retraining(Selection.UNLABELED, List.of(), compute));
  }

  private static Bundle prepare(NodeSubject subject, Compute compute) throws IOException {
    Path file = Scratch.temporaryFile(".bundle");
    NodeRecipe recipe = NodeRecipe.named(Methods.DEFAULT);
    Trained trained =
        NodePreparation.train(subject, recipe, Optional.empty(), 0, compute, Progress.SILENT);
    Preparation.write(trained, ReferenceMode.AUTO, file, Progress.SILENT);
    return compute.own(Bundle.open(file));
  }

  private static GoalStudy study(Bundle bundle, Map<String, String> truth, Compute compute) {
    List<Features> features =
        bundle.features(
            new Selection(Optional.empty(), GraphFiles.AS_THEY_ARE, truth::containsKey),
            compute,
            Progress.SILENT);
    return new GoalStudy(
        Candidates.of(
            features,
            bundle.ranker().load(bundle.featurizer()),
            bundle.featurizer().layout(),
            bundle.graph()),
        truth);
  }

  private static MarkdownTable table(Map<String, GoalCurves> byData) {
    List<String> columns = new ArrayList<>();
    byData.forEach(
        (data, curves) -> curves.budgets().forEach(budget -> columns.add(data + ", " + budget)));
    columns.add("Mean");
    MarkdownTable table = new MarkdownTable("Method", columns);
    for (String method : byData.values().iterator().next().values().keySet()) {
      List<Double> values =
          byData.values().stream()
              .flatMap(curves -> requireNonNull(curves.values().get(method)).stream())
              .toList();
      double mean = values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
      List<String> cells = new ArrayList<>(values.stream().map("%.3f"::formatted).toList());
      cells.add("%.4f".formatted(mean));
      table.row(method, cells);
    }
    return table;
  }
}
