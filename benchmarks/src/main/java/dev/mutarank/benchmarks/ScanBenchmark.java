package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scan",
    description =
        "Times scan on two tables, beside the release and a script in scikit-learn and XGBoost. About 3 minutes.")
final class ScanBenchmark extends Benchmark {
  private static final String SCRIPT = "second_opinion.py";

  @Mixin private Release release;

  @Option(
      names = "--python",
      paramLabel = "FILE",
      description = "A Python with pandas, scikit-learn and XGBoost. Default: python3.")
  private String python = "python3";

  private final MarkdownTable table =
      new MarkdownTable(
          "Table", "Program", "Seconds", "Peak, GiB", "Mistakes in the first tenth", "APFD");

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Path script = scratch.path(SCRIPT);
    try (InputStream in = requireNonNull(getClass().getResourceAsStream("/" + SCRIPT))) {
      Files.copy(in, script);
    }
    // A launcher builds its checkout on first use.
    TimedCommand.run(Arguments.of("--version"));
    if (release.checkout().isPresent()) {
      TimedCommand.runIn(release.checkout().get(), "", Arguments.of("--version"));
    }
    for (String name : List.of("adult", "bank")) {
      measure(name, script, scratch.path("ranked.csv"));
    }
    places.publish("scan", table);
  }

  private void measure(String name, Path script, Path out)
      throws IOException, InterruptedException {
    Path folder = places.table(name);
    Path data = folder.resolve("train.csv.gz");
    Path labels = folder.resolve("train-labels.csv");
    Path inputs = folder.resolve("test.csv.gz");
    Path log = folder.resolve("models/xgboost-5.probabilities.csv");
    Arguments scan =
        Arguments.of("scan", "--data", data, "--labels", labels)
            .with("--inputs", inputs, "--predictions", log, "--out", out);
    addRow(name, "`scan`", TimedCommand.run(scan), out);
    if (release.checkout().isPresent()) {
      addRow(
          name, "The first release's", TimedCommand.runIn(release.checkout().get(), "", scan), out);
    }
    Arguments scripted = Arguments.of(python, script, data, labels, inputs, log, out);
    addRow(name, "The script", TimedCommand.runProgram("", scripted.words()), out);
  }

  private void addRow(String name, String program, TimedCommand run, Path ranked) {
    Map<String, String> truth =
        LabelFile.read(places.table(name).resolve("test-labels.csv"), TableFiles.AS_THEY_ARE)
            .byId();
    List<Boolean> wrong = new ArrayList<>();
    CsvFile file = CsvFile.open(ranked, List.of("id", "predicted"));
    int id = file.header().indexOf("id");
    int predicted = file.header().indexOf("predicted");
    file.forEach(row -> wrong.add(!row.text(predicted).equals(truth.get(row.text(id)))));
    int[] mistakes = IntStream.range(0, wrong.size()).filter(wrong::get).toArray();
    table.row(
        name,
        program,
        "%.1f".formatted(run.seconds()),
        "%.2f".formatted(run.peakBytes() / Memory.GIB),
        "%,d of %,d"
            .formatted(
                IntStream.of(mistakes).filter(place -> place < wrong.size() / 10).count(),
                mistakes.length),
        "%.4f"
            .formatted(1 - (IntStream.of(mistakes).average().orElseThrow() + 0.5) / wrong.size()));
  }
}
