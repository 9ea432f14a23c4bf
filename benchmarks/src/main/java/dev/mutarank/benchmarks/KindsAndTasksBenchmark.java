package dev.mutarank.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.evaluate.CostFound;
import dev.mutarank.engine.evaluate.Evaluation;
import dev.mutarank.engine.evaluate.Measure;
import dev.mutarank.engine.rank.Methods;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "kinds-and-tasks",
    description = "Rank whole graphs, edges, numbers and tags. About 15 minutes.")
final class KindsAndTasksBenchmark extends Benchmark {
  private static final int SEEDS = 3;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Path molecules = places.task("mutagenicity");
    Path ratings = places.task("bitcoin-otc");
    MarkdownTable table =
        new MarkdownTable(
            "APFD", "Default", "Seeds", "Least confidence", "Ceiling", "Default's ECE");
    table.row(
        "Mutagenicity, logged",
        apfd(
            evaluate(
                graph(molecules).with(logged(molecules)),
                molecules,
                Arguments.of(logged(molecules)),
                scratch)));
    table.row(
        "Mutagenicity, from weights",
        apfd(
            evaluate(
                graph(molecules)
                    .with(
                        "--model",
                        molecules.resolve("gcn.safetensors"),
                        "--check",
                        molecules.resolve("predictions.csv.gz")),
                molecules,
                Arguments.of(),
                scratch)));
    table.row(
        "Bitcoin OTC",
        apfd(
            evaluate(
                graph(ratings).with(logged(ratings)),
                ratings,
                Arguments.of(logged(ratings)),
                scratch)));
    table.row("Abalone", apfd(rows("abalone", scratch, "--task", "regression", "--tolerance", 3)));
    places.publish("kinds-and-tasks", table);

    List<CostFound> fifths =
        rows("yeast", scratch, "--task", "multi-label").stream()
            .map(one -> one.costs().get(one.costs().size() - 1))
            .toList();
    CostFound first = fifths.get(0);
    MarkdownTable tags =
        new MarkdownTable(
            "Wrong tags in the first fifth",
            "Default",
            "Seeds",
            "Least confidence",
            "Ceiling",
            "In all");
    tags.row(
        "Yeast",
        Stream.concat(
                bySeed(fifths, CostFound::byCost, "%.0f"),
                DoubleStream.of(first.byConfidence(), first.ideal(), first.total())
                    .mapToObj("%,.0f"::formatted))
            .toList());
    places.publish("wrong-tags", tags);
  }

  private List<Evaluation> rows(String name, Scratch scratch, Object... task)
      throws IOException, InterruptedException {
    Path folder = places.task(name);
    return evaluate(
        Arguments.of("prepare", "--data", folder.resolve("train.csv.gz"))
            .with(logged(folder))
            .with(task),
        folder,
        Arguments.of("--inputs", folder.resolve("test.csv.gz")).with(logged(folder)),
        scratch);
  }

  private static Arguments graph(Path folder) {
    return Arguments.of(
        "prepare", "--data", folder, "--labels", folder.resolve("train-labels.csv.gz"));
  }

  private static Object[] logged(Path folder) {
    return new Object[] {"--predictions", folder.resolve("predictions.csv.gz")};
  }

  private static List<Evaluation> evaluate(
      Arguments prepare, Path folder, Arguments inputs, Scratch scratch)
      throws IOException, InterruptedException {
    Path report = scratch.path("report");
    List<Evaluation> bySeed = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      TimedCommand.run(
          Arguments.of(
                  "evaluate",
                  "--bundle",
                  ScoredSet.prepare(prepare.with("--seed", seed)),
                  "--report",
                  report)
              .with(
                  "--labels",
                  folder.resolve("test-labels.csv.gz"),
                  "--budget",
                  "20%",
                  "--goals",
                  "mistakes",
                  "--methods",
                  Methods.CONFIDENCE)
              .with(inputs.words().toArray()));
      bySeed.add(
          new ObjectMapper().readValue(report.resolve("report.json").toFile(), Evaluation.class));
    }
    return bySeed;
  }

  private static List<String> apfd(List<Evaluation> seeds) {
    Evaluation first = seeds.get(0);
    return Stream.concat(
            bySeed(seeds, one -> one.result(Methods.DEFAULT).measure(Measure.APFD).value(), "%.4f"),
            Stream.of(
                "%.4f".formatted(first.result(Methods.CONFIDENCE).measure(Measure.APFD).value()),
                "%.4f".formatted(first.ceiling()),
                "%.3f"
                    .formatted(
                        seeds.stream()
                            .mapToDouble(
                                one ->
                                    one.result(Methods.DEFAULT)
                                        .measure(Measure.CALIBRATION)
                                        .value())
                            .average()
                            .orElseThrow())))
        .toList();
  }

  /** The mean, and then each seed's figure. */
  private static <T> Stream<String> bySeed(
      List<T> seeds, ToDoubleFunction<T> figure, String format) {
    return Stream.of(
        format.formatted(seeds.stream().mapToDouble(figure).average().orElseThrow()),
        seeds.stream()
            .mapToDouble(figure)
            .mapToObj(format::formatted)
            .collect(Collectors.joining(", ")));
  }
}
