package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.evaluate.internal.Rounds;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.Priority;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "drift",
    description =
        "Replays Electricity and Weather through a real broker, while the ranker learns. About 15 minutes.")
final class DriftBenchmark extends Benchmark {
  private static final int SEEDS = 3;
  private static final int DECILES = 10;
  private static final double SMALL_BUDGET = 0.01;

  private final MarkdownTable found =
      new MarkdownTable("Stream", "Labels", "Confidence", "Frozen", "Learning", "By seed");
  private final MarkdownTable small =
      new MarkdownTable("Stream", "Labels", "Confidence", "Frozen", "Learning");
  private final MarkdownTable calibration =
      new MarkdownTable(
          "Decile of score", IntStream.rangeClosed(1, DECILES).mapToObj(String::valueOf).toList());

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    try (EmbeddedBroker broker = EmbeddedBroker.start(scratch.path("broker"), 0)) {
      for (String stream : List.of("electricity", "weather")) {
        for (boolean labeled : List.of(true, false)) {
          measure(stream, labeled, broker.address(), scratch);
        }
      }
    }
    places.publish("drift", found);
    places.publish("drift-small", small);
    places.publish("drift-calibration", calibration);
  }

  private void measure(String stream, boolean labeled, String servers, Scratch scratch)
      throws IOException, InterruptedException {
    Path folder = places.stream(stream);
    Path predictions = folder.resolve("predictions.csv.gz");
    Selection all =
        new Selection(
            Optional.of(folder.resolve("stream.csv.gz")),
            GraphFiles.AS_THEY_ARE,
            id -> true,
            TableFiles.AS_THEY_ARE,
            Optional.of(predictions),
            false);
    Map<String, String> truth = LabelFile.read(folder.resolve("stream-labels.csv.gz")).byId();
    Path data =
        labeled
            ? folder.resolve("train.csv.gz")
            : withoutLabels(folder.resolve("train.csv.gz"), scratch.path(stream + ".csv"));
    Finds usual = new Finds();
    Finds few = new Finds();
    List<List<Priority>> left = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      String name = stream + "-" + labeled + "-" + seed;
      Path file = scratch.path(name + ".bundle");
      TimedCommand.run(
          Arguments.of("prepare", "--data", data, "--predictions", predictions)
              .with("--seed", seed, "--out", file));
      try (Bundle bundle = Bundle.open(file);
          Compute compute = new Compute("cpu")) {
        List<Features> inputs = bundle.features(all, compute, Progress.SILENT);
        Rounds rounds = Finds.rounds(bundle, inputs, truth, Finds.BUDGET);
        Replay replay =
            new Replay(bundle, answered(bundle, all), truth, rounds.count(), rounds.labelsEach());
        Replay.Result result = replay.play(servers, scratch.path(name));
        usual.add(
            bundle, rounds, (int) result.labeled().stream().filter(replay::isMistake).count());
        left.add(result.left());
        few.add(bundle, Finds.rounds(bundle, inputs, truth, SMALL_BUDGET), labels -> List.of());
      }
      System.err.println(name + ": " + usual.bySeed());
    }
    String name = stream + (labeled ? "" : ", no reference labels");
    found.row(name, Stream.concat(usual.means().stream(), Stream.of(usual.bySeed())).toList());
    small.row(name, few.means());
    calibration.row(
        name, IntStream.range(0, DECILES).mapToObj(decile -> decile(left, decile, truth)).toList());
  }

  /** The mean score and the share of mistakes in one tenth of each queue, counted from its tail. */
  private static String decile(List<List<Priority>> queues, int decile, Map<String, String> truth) {
    List<Priority> items =
        queues.stream()
            .flatMap(
                queue ->
                    queue
                        .subList(
                            queue.size() * (DECILES - decile - 1) / DECILES,
                            queue.size() * (DECILES - decile) / DECILES)
                        .stream())
            .toList();
    return "%.0f / %.0f"
        .formatted(
            100 * items.stream().mapToDouble(Priority::score).average().orElseThrow(),
            100.0
                * items.stream()
                    .filter(item -> !item.predicted().equals(truth.get(item.id())))
                    .count()
                / items.size());
  }

  private static List<Input> answered(Bundle bundle, Selection selection) {
    List<String> classes = bundle.featurizer().layout().classes();
    Map<String, Prediction> logged =
        PredictionFile.open(selection.predictions().orElseThrow(), TableFiles.AS_THEY_ARE)
            .read(classes, new BadRows(false, Progress.SILENT), Progress.SILENT);
    List<Input> inputs = new ArrayList<>();
    bundle.forEachInput(
        selection,
        input -> inputs.add(requireNonNull(logged.get(input.id())).attachTo(input, classes)));
    return inputs;
  }

  private static Path withoutLabels(Path table, Path out) {
    TableFiles.Table rows = TableFiles.AS_THEY_ARE.open(table, List.of());
    List<List<String>> cells = new ArrayList<>();
    rows.forEach(
        (id, row) ->
            cells.add(
                Stream.concat(Stream.of(id), rows.features().stream().map(row::value)).toList()));
    CsvOutput.write(
        out, Stream.concat(Stream.of("id"), rows.names().stream()).toList(), cells.stream());
    return out;
  }
}
