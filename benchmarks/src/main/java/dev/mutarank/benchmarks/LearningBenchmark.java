package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "learning",
    description =
        "Replays rows, texts, images and nodes in rounds, with the ranker learning and frozen. About 10 minutes.")
final class LearningBenchmark extends Benchmark {
  private static final int SEEDS = 3;
  private static final int IMAGE_LABELS = 3_000;

  /** Trousers and bags. */
  private static final Set<String> TURNED = Set.of("1", "8");

  @Mixin private Fashion fashion;

  private final MarkdownTable table =
      new MarkdownTable("Inputs", "Labels", "Confidence", "Frozen", "Learning", "Change");

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    try (Compute compute = new Compute("cpu")) {
      Path adult = places.table("adult");
      Bundle rows = prepare(Arguments.prepare(adult.resolve("models/xgboost.ubj"), adult), compute);
      steady(
          "Adult",
          rows,
          features(rows, adult.resolve("test.csv.gz"), Optional.empty(), compute),
          LabelFile.read(adult.resolve("test-labels.csv")).byId());
      texts(compute);
      images(compute);
    }
    GraphReplay cora = new GraphReplay(places.graph("cora"), scratch);
    addRow("Cora, a GCN trained on that tenth", cora.play(Optional.empty(), SEEDS));
    for (String model : List.of("published-gcn", "converged-gcn")) {
      addRow("Cora, " + model, cora.play(Optional.of(model), SEEDS));
    }
    places.publish("learning", table);
  }

  private void texts(Compute compute) throws IOException, InterruptedException {
    Path folder = places.task("banking77");
    Path predictions = folder.resolve("predictions.csv.gz");
    Bundle bundle =
        prepare(
            Arguments.of(
                "prepare", "--data", folder.resolve("train.csv.gz"), "--predictions", predictions),
            compute);
    steady(
        "Banking77",
        bundle,
        features(bundle, folder.resolve("test.csv.gz"), Optional.of(predictions), compute),
        LabelFile.read(folder.resolve("test-labels.csv.gz")).byId());
  }

  private void images(Compute compute) throws IOException, InterruptedException {
    Map<String, String> truth = fashion.truth();
    Path labels = Finds.someLabels(fashion.heldOutLabels(), IMAGE_LABELS, 0);
    Bundle bundle =
        prepare(
            Arguments.prepare(places.fashion().resolve("cnn.onnx"), fashion.training(), labels)
                .with("--reference", "held-out"),
            compute);
    List<Features> upright = features(bundle, fashion.test(), Optional.empty(), compute);
    steady("Fashion-MNIST", bundle, upright, truth);
    Path file =
        Fashion.write(
            fashion.testPictures().stream()
                .map(picture -> Geometry.move(picture, 90, 0, 0))
                .toList());
    Map<String, Features> turned =
        bundle
            .features(
                new Selection(
                    Optional.of(file),
                    GraphFiles.AS_THEY_ARE,
                    id -> TURNED.contains(truth.get(id))),
                compute,
                Progress.SILENT)
            .stream()
            .collect(Collectors.toMap(Features::id, input -> input));
    Finds finds = new Finds();
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Features> arrivals = Finds.shuffled(upright, seed);
      arrivals
          .subList(arrivals.size() / 2, arrivals.size())
          .replaceAll(input -> turned.getOrDefault(input.id(), input));
      finds.add(
          bundle,
          Finds.rounds(bundle, Finds.timed(arrivals), truth, Finds.BUDGET),
          spent -> List.of());
    }
    addRow("Fashion-MNIST, two classes turned halfway", finds);
  }

  private void steady(
      String name, Bundle bundle, List<Features> inputs, Map<String, String> truth) {
    Finds finds = new Finds();
    for (int seed = 0; seed < SEEDS; seed++) {
      finds.add(
          bundle,
          Finds.rounds(bundle, Finds.timed(Finds.shuffled(inputs, seed)), truth, Finds.BUDGET),
          spent -> List.of());
    }
    addRow(name, finds);
  }

  private void addRow(String name, Finds finds) {
    List<String> cells = Stream.concat(finds.means().stream(), Stream.of(finds.change())).toList();
    System.err.println(name + ": " + cells);
    table.row(name, cells);
  }

  private static Bundle prepare(Arguments command, Compute compute)
      throws IOException, InterruptedException {
    Path file = Scratch.temporaryFile(".bundle");
    TimedCommand.run(command.with("--out", file));
    return compute.own(Bundle.open(file));
  }

  private static List<Features> features(
      Bundle bundle, Path inputs, Optional<Path> predictions, Compute compute) {
    return bundle.features(
        new Selection(
            Optional.of(inputs),
            GraphFiles.AS_THEY_ARE,
            id -> true,
            TableFiles.AS_THEY_ARE,
            predictions,
            false),
        compute,
        Progress.SILENT);
  }
}
