package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.evaluate.Evaluator;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "first-pass",
    description =
        "Measures what --first-pass saves, and what it costs in mistakes found. About 3 minutes.")
final class FirstPassBenchmark extends Benchmark {
  private static final List<Double> SHARES = List.of(0.0, 0.5, 0.2);

  @Mixin private Fashion fashion;

  private final MarkdownTable table =
      new MarkdownTable(
          "Model",
          "`--first-pass`",
          "Got mutants",
          "Speed",
          "Mistakes in the first 1%",
          "In the first 10%",
          "APFD");

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    for (String[] pair :
        new String[][] {{"adult", "xgboost"}, {"adult", "bayes"}, {"bank", "logistic"}}) {
      Path home = places.table(pair[0]);
      Path model = new TableTrial(home, home, pair[1]).modelFile();
      TimedCommand.run(Arguments.prepare(model, home).with("--out", scratch.path("bundle")));
      measure(
          String.join(" ", pair),
          scratch.path("bundle"),
          home.resolve("test.csv.gz"),
          LabelFile.read(home.resolve("test-labels.csv")).byId());
    }
    Path images =
        Workload.fashion(places.fashion().resolve("cnn.onnx"), fashion, scratch.folder()).bundle();
    Map<String, String> unseen = new HashMap<>(fashion.truth());
    unseen.keySet().removeIf(id -> Integer.parseInt(id) < 2 * Workload.LABELS);
    measure("fashion cnn", images, fashion.test(), unseen);
    places.publish("first-pass", table);
  }

  private void measure(String name, Path file, Path inputs, Map<String, String> truth) {
    Selection selection =
        new Selection(Optional.of(inputs), GraphFiles.AS_THEY_ARE, truth::containsKey);
    double secondsForAll = 0;
    for (double share : SHARES) {
      try (Bundle bundle =
              Bundle.open(
                  file, (policy, classes) -> new Policy(policy.decision(), policy.costs(), share));
          Compute compute = new Compute("cpu")) {
        List<Features> features = bundle.features(selection, compute, Progress.SILENT);
        double seconds =
            Timing.seconds(() -> bundle.forEach(selection, compute, Progress.SILENT, one -> {}));
        secondsForAll = share == 0 ? seconds : secondsForAll;
        List<Boolean> wrong =
            bundle.ranker().rank(features, bundle.featurizer()).stream()
                .map(line -> !line.predicted().equals(truth.get(line.id())))
                .toList();
        long mutated = features.stream().filter(one -> one.rivalVotes() >= 0).count();
        table.row(
            name,
            share == 0 ? "none" : String.valueOf(share),
            "%.0f%%".formatted(100.0 * mutated / features.size()),
            "%.1f×".formatted(secondsForAll / seconds),
            found(wrong, 100),
            found(wrong, 10),
            "%.4f".formatted(new Evaluator(bundle, features, truth).order(Methods.DEFAULT).apfd()));
      }
    }
  }

  private static String found(List<Boolean> wrong, int oneIn) {
    return String.valueOf(Collections.frequency(wrong.subList(0, wrong.size() / oneIn), true));
  }
}
