package dev.mutarank.benchmarks;

import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.papers.internal.Correlation;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "uncertainty",
    modelTransformer = PapersBenchmark.OwnPage.class,
    description =
        "Demir's nine strategies and three meta-models, on Fashion-MNIST: clean, transformed and attacked.")
final class UncertaintyBenchmark extends Benchmark {
  private static final List<String> METHODS =
      List.of(
          Methods.CONFIDENCE,
          "margin",
          "entropy",
          "ensemble-confidence",
          "ensemble-margin",
          "ensemble-entropy",
          "flipout-confidence",
          "flipout-margin",
          "flipout-entropy",
          "variation",
          "meta-model",
          "meta-model-margin",
          "meta-model-entropy");

  @Mixin private Fashion fashion;

  @Override
  void run(Scratch scratch) throws IOException {
    ModelFile model = ModelFile.read(places.fashion().resolve("cnn.onnx"));
    try (Compute compute = new Compute("cpu")) {
      DeepTrial trial = fashion.prepare(Fashion.images(model, false, compute), "paper", compute);
      List<DeepTrial.Scored> sets =
          ImageSets.of(fashion, trial.file(), scratch, compute).stream()
              .map(set -> set.scoredBy(trial, compute))
              .toList();
      MarkdownTable table =
          new MarkdownTable(
              "Method",
              "APFD, clean",
              "Transformed",
              "Attacked",
              "Correlations, clean",
              "Transformed",
              "Attacked");
      METHODS.forEach(method -> table.row("`" + method + "`", cells(method, sets)));
      places.publish(
          "uncertainty",
          table
              + "\nThe model's accuracy on the three sets is %s, %s and %s.\n"
                  .formatted(sets.stream().map(DeepTrial.Scored::accuracy).toArray()));
    }
  }

  private static List<String> cells(String method, List<DeepTrial.Scored> sets) {
    return Stream.concat(
            sets.stream().map(set -> set.apfd(method)),
            sets.stream().map(set -> correlations(set.evaluator().order(method))))
        .toList();
  }

  private static String correlations(Ordering order) {
    Correlation both = Correlation.of(order);
    return "%.2f, %.2f".formatted(both.pointBiserial(), both.spearman());
  }
}
