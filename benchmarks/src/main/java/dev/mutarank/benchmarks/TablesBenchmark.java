package dev.mutarank.benchmarks;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.papers.TableChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tables",
    description =
        "Measures both recipes on the real tables: as they are, altered as in the MLPrior paper, and with few labels.")
final class TablesBenchmark extends Benchmark {
  private static final String[] FEW_LABELS_HEADER = {
    "Model", "Default recipe", "Blind", "Least confidence", "First 1%", "First 10%", "Default's ECE"
  };
  private static final List<String> ALTERED_MODELS =
      List.of("logistic", "tree", "bayes", "xgboost-5");

  /**
   * A model with the second opinion's APFD from the data's notes, and MLPrior's from its paper, or
   * NaN.
   */
  private record Known(String table, String model, double secondOpinion, double published) {}

  private static final List<Known> MODELS =
      List.of(
          new Known("adult", "logistic", .8214, .829),
          new Known("adult", "tree", .8264, .810),
          new Known("adult", "bayes", .7776, .830),
          new Known("adult", "knn", .8315, .811),
          new Known("adult", "xgboost-5", .8181, .813),
          new Known("adult", "xgboost", .8056, Double.NaN),
          new Known("bank", "logistic", .8792, .878),
          new Known("bank", "tree", .8817, .863),
          new Known("bank", "bayes", .8807, .877),
          new Known("bank", "xgboost-5", .8773, .868),
          new Known("bank", "xgboost", .8693, Double.NaN),
          new Known("wine", "logistic", .5607, Double.NaN),
          new Known("wine", "knn", .5876, Double.NaN),
          new Known("wine", "forest", .5615, Double.NaN),
          new Known("wine", "xgboost", .5568, Double.NaN));

  @Option(
      names = "--parts",
      split = ",",
      paramLabel = "PART",
      description = "Any of natural, few and altered. Default: all.")
  private List<String> parts = List.of("natural", "few", "altered");

  @Option(names = "--seed", paramLabel = "N", description = "Default: 0.")
  private long seed;

  @Override
  void run(Scratch scratch) throws IOException {
    Path work = scratch.folder();
    if (parts.contains("natural")) {
      places.publish("tables", natural());
    }
    if (parts.contains("few")) {
      few(work);
    }
    if (parts.contains("altered")) {
      places.publish("tables-altered", altered(work));
    }
  }

  private String natural() throws IOException {
    Means table =
        new Means(
            "Model",
            "Default recipe",
            "Our `paper` recipe",
            "Published",
            "Best confidence",
            "Second opinion",
            "Default's ECE");
    for (Known known : MODELS) {
      Path home = places.table(known.table());
      TableTrial trial = new TableTrial(home, home, known.model());
      Trial.Result ours = trial.run(Methods.DEFAULT, home.resolve("train-labels.csv"), seed);
      double paper = trial.run("paper", home.resolve("train-labels.csv"), seed).ranked().apfd();
      table.row(
          known.table() + " " + known.model(),
          ours.ranked().apfd(),
          paper,
          known.published(),
          ours.confidence().apfd(),
          known.secondOpinion(),
          ours.ranked().calibrationError());
    }
    return table.toString();
  }

  private void few(Path work) throws IOException {
    Map<Integer, Means> tables = new LinkedHashMap<>();
    for (String name : MODELS.stream().map(Known::table).distinct().toList()) {
      List<String> models =
          MODELS.stream().filter(known -> known.table().equals(name)).map(Known::model).toList();
      try (Compute compute = new Compute("cpu")) {
        FewLabels trials = new FewLabels(places.table(name), models, work, seed, compute);
        for (int size : FewLabels.SIZES) {
          Means table = tables.computeIfAbsent(size, key -> new Means(FEW_LABELS_HEADER));
          trials.run(size).forEach((model, own) -> table.row(name + " " + model, figures(own)));
        }
      }
    }
    for (Map.Entry<Integer, Means> table : tables.entrySet()) {
      places.publish("tables-" + table.getKey(), table.getValue().toString());
    }
  }

  private static double[] figures(FewLabels.Results results) {
    List<Ordering> ranked = results.informed().stream().map(Trial.Result::ranked).toList();
    List<Ordering> confidence = results.informed().stream().map(Trial.Result::confidence).toList();
    ToDoubleFunction<Ordering> first1 = order -> order.precision(order.budget(1));
    ToDoubleFunction<Ordering> first10 = order -> order.precision(order.budget(10));
    return new double[] {
      mean(ranked, Ordering::apfd),
      mean(results.blind(), result -> result.ranked().apfd()),
      mean(confidence, Ordering::apfd),
      mean(ranked, first1) - mean(confidence, first1),
      mean(ranked, first10) - mean(confidence, first10),
      mean(ranked, Ordering::calibrationError)
    };
  }

  private static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
    return items.stream().mapToDouble(figure).average().orElseThrow();
  }

  private String altered(Path work) throws IOException {
    Means table = new Means("Table", "Default recipe", "Our `paper` recipe", "Best confidence");
    for (String set : List.of("adult noise", "bank noise", "adult sex", "adult age", "bank age")) {
      Path home = places.table(set.substring(0, set.indexOf(' ')));
      for (String file : List.of("train.csv.gz", "test.csv.gz")) {
        alter(home.resolve(file), set.substring(set.indexOf(' ') + 1), work.resolve(file));
      }
      double[] sums = new double[3];
      for (String model : ALTERED_MODELS) {
        TableTrial trial = new TableTrial(home, work, model);
        Trial.Result ours = trial.run(Methods.DEFAULT, home.resolve("train-labels.csv"), seed);
        sums[0] += ours.ranked().apfd();
        sums[1] += trial.run("paper", home.resolve("train-labels.csv"), seed).ranked().apfd();
        sums[2] += ours.confidence().apfd();
      }
      table.row(set, Arrays.stream(sums).map(sum -> sum / ALTERED_MODELS.size()).toArray());
    }
    return table.toString();
  }

  private void alter(Path from, String change, Path to) {
    TableFiles.Table table = TableFiles.AS_THEY_ARE.open(from, List.of());
    List<String> header = table.file().header();
    List<List<String>> rows = new ArrayList<>();
    List<Integer> columns = IntStream.range(0, header.size()).boxed().toList();
    table
        .file()
        .forEach(row -> rows.add(new ArrayList<>(columns.stream().map(row::text).toList())));
    SplittableRandom random = Seeds.stream(seed, change + from.getFileName());
    switch (change) {
      case "noise" -> TableChange.addNoise(rows, table.features(), random);
      case "sex" -> TableChange.swapHalf(rows, header.indexOf(change), random);
      default -> TableChange.swapAges(rows, header.indexOf(change), random);
    }
    CsvOutput.write(to, header, rows.stream());
  }

  /** A table of figures that ends with the mean of each column that has no gap. */
  private static final class Means {
    private final MarkdownTable table;
    private final List<double[]> rows = new ArrayList<>();

    Means(String... header) {
      table = new MarkdownTable(header);
    }

    void row(String name, double... figures) {
      rows.add(figures);
      table.row(cells(name, figures));
      System.err.println(String.join("  ", cells(name, figures)));
    }

    @Override
    public String toString() {
      double[] means = Cells.columnMeans(rows);
      return table + "| " + String.join(" | ", cells("**Mean**", means)) + " |\n";
    }

    private static String[] cells(String name, double[] figures) {
      return Stream.concat(
              Stream.of(name),
              Arrays.stream(figures)
                  .mapToObj(figure -> Double.isNaN(figure) ? "" : "%.4f".formatted(figure)))
          .toArray(String[]::new);
    }
  }
}
