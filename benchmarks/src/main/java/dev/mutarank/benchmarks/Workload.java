package dev.mutarank.benchmarks;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A bundle, and as many different inputs for it as are asked for.
 *
 * @param recipe the {@code prepare} command that made the bundle, without its {@code --out}
 * @param truth the true class by an input's id
 */
record Workload(
    Path bundle, IntFunction<Input> inputs, Arguments recipe, IntFunction<String> truth) {
  private static final Path SAMPLES = Places.ROOT.resolve("engine/src/test/resources/tables");
  static final int LABELS = 2_000;
  private static final int NODES = 400_000;

  /** The tests' made-up table, which needs no data folder. */
  static Workload sample(Path folder) throws IOException, InterruptedException {
    return new Workload(
        prepare(folder, "sample", prepareSample()),
        rows(SAMPLES.resolve("rows.csv"), "balance", 37),
        prepareSample(),
        classes(SAMPLES.resolve("rows.csv")));
  }

  static Arguments prepareSample() {
    return Arguments.of("prepare", "--model", SAMPLES.resolve("binary.json"))
        .with("--data", SAMPLES.resolve("rows.csv"))
        .with("--ignore-columns", "grade");
  }

  static Workload adult(Places places, Path folder) throws IOException, InterruptedException {
    Path adult = places.table("adult");
    Arguments command = Arguments.prepare(adult.resolve("models/xgboost.ubj"), adult);
    return new Workload(
        prepare(folder, "adult", command),
        rows(adult.resolve("test.csv.gz"), "fnlwgt", 7_000),
        command,
        classes(adult.resolve("test-labels.csv")));
  }

  static Workload nodes(Path folder) throws IOException, InterruptedException {
    SkewedGraph graph = new SkewedGraph(folder.resolve("graph"), NODES);
    if (!Files.exists(graph.folder())) {
      graph.write();
    }
    return new Workload(
        prepare(folder, "nodes", graph.prepare()),
        graph::unlabeled,
        graph.prepare(),
        SkewedGraph::label);
  }

  /**
   * Fashion-MNIST, as images or as sequences of rows. More labels would not change an input's cost.
   */
  static Workload fashion(Path model, Fashion fashion, Path folder)
      throws IOException, InterruptedException {
    Map<String, String> truth = fashion.truth();
    Path labels = folder.resolve("fashion-labels.csv");
    CsvOutput.write(
        labels,
        List.of("id", "label"),
        IntStream.range(0, LABELS)
            .mapToObj(String::valueOf)
            .map(id -> List.of(id, truth.getOrDefault(id, ""))));
    Arguments command = Arguments.prepare(model, fashion.test(), labels);
    Path file = prepare(folder, model.getFileName().toString(), command);
    List<Input> all = new ArrayList<>();
    try (Bundle bundle = Bundle.open(file)) {
      bundle.forEachInput(
          new Selection(Optional.of(fashion.test()), GraphFiles.AS_THEY_ARE, id -> true), all::add);
    }
    return new Workload(
        file,
        i -> new Input(String.valueOf(i), all.get(i % all.size()).data()),
        command,
        i -> truth.getOrDefault(String.valueOf(i % all.size()), ""));
  }

  /**
   * Texts of 20 random words with logged predictions. None repeats, so the encoder's cache is no
   * help.
   */
  static Workload texts(Path folder) throws IOException, InterruptedException {
    List<String> words =
        List.of(
            "order refund late parcel broken thanks invoice login password screen slow great price help again never"
                .split(" ", -1));
    IntFunction<String> label = i -> i % 2 == 0 ? "billing" : "delivery";
    IntFunction<String> text =
        i ->
            Seeds.stream(i, "text")
                .ints(20, i % 2, words.size() - 1 + i % 2)
                .mapToObj(words::get)
                .collect(Collectors.joining(" "));
    Path data = folder.resolve("texts.csv");
    Path predictions = folder.resolve("predictions.csv");
    CsvOutput.write(
        data,
        List.of("id", "text", "label"),
        IntStream.range(-400, 0)
            .mapToObj(i -> List.of("t" + i, text.apply(i & Integer.MAX_VALUE), label.apply(i))));
    CsvOutput.write(
        predictions,
        List.of("id", "prediction"),
        IntStream.range(-400, 0)
            .mapToObj(i -> List.of("t" + i, label.apply(i % 7 == 0 ? i + 1 : i))));
    Arguments command = Arguments.of("prepare", "--data", data, "--predictions", predictions);
    return new Workload(
        prepare(folder, "texts", command),
        i ->
            new Input(
                String.valueOf(i),
                "{\"text\":\"%s\",\"prediction\":\"%s\"}".formatted(text.apply(i), label.apply(i))),
        command,
        label);
  }

  /** The bundle that another checkout prepares from the same files, in a folder beside this one. */
  Path bundleOf(Path checkout) throws IOException, InterruptedException {
    Path other =
        Files.createDirectories(bundle.resolveSibling("release")).resolve(bundle.getFileName());
    if (!Files.exists(other)) {
      TimedCommand.runIn(checkout, "", recipe.with("--out", other));
    }
    return other;
  }

  /** The labels of a table's rows, over and over. */
  private static IntFunction<String> classes(Path labels) {
    List<String> all = List.copyOf(LabelFile.read(labels).byId().values());
    return i -> all.get(i % all.size());
  }

  /** A bundle that the folder already has is used again. */
  private static Path prepare(Path folder, String name, Arguments command)
      throws IOException, InterruptedException {
    Path bundle = folder.resolve(name + ".bundle");
    if (!Files.exists(bundle)) {
      TimedCommand.run(command.with("--out", bundle));
    }
    return bundle;
  }

  /**
   * The table over and over, with a number that tells its repeats apart, so that they do not
   * collapse.
   */
  private static IntFunction<Input> rows(Path table, String column, int step) {
    TableFiles.Table file = TableFiles.AS_THEY_ARE.open(table, List.of());
    List<String> rests = new ArrayList<>();
    file.forEach((id, row) -> rests.add(file.fields(row).without(column).toString().substring(1)));
    return i -> {
      long value = 20_000 + (long) step * (i / rests.size());
      String json = "{\"" + column + "\":" + value + "," + rests.get(i % rests.size());
      return new Input(String.valueOf(i), json);
    };
  }
}
