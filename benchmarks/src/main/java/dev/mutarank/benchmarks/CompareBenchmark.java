package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.task.internal.Classification;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "compare",
    description =
        "Counts the labels that a verdict takes, on disagreements and on a uniform sample.")
final class CompareBenchmark extends Benchmark {
  private static final int RUNS = 200;

  @Override
  void run(Scratch scratch) throws IOException {
    MarkdownTable table =
        new MarkdownTable(
            "Challenger against champion",
            "Differ on",
            "Labels, on disagreements",
            "Labels, uniform",
            "Ratio",
            "Runs with the right verdict");
    Path adult = places.table("adult");
    Path bank = places.table("bank");
    row(table, "Adult, xgboost against logistic", gains(adult, "logistic", "xgboost"));
    row(table, "Adult, xgboost against tree", gains(adult, "tree", "xgboost"));
    row(table, "Bank, xgboost against logistic", gains(bank, "logistic", "xgboost"));
    places.publish("compare", table);
  }

  private static void row(MarkdownTable table, String name, double[] gains) {
    double[] differing = Arrays.stream(gains).filter(gain -> gain != 0).toArray();
    List<Duel> ours = duels(differing);
    double needed = labels(ours, differing.length);
    double uniform = labels(duels(gains), gains.length);
    table.row(
        name,
        "%.1f%%".formatted(100.0 * differing.length / gains.length),
        "%,.0f".formatted(needed),
        "%,.0f".formatted(uniform),
        "%.3f".formatted(needed / uniform),
        ours.stream().filter(duel -> duel.verdict().equals(Duel.BETTER)).count() + " of " + RUNS);
  }

  private static List<Duel> duels(double[] gains) {
    return IntStream.range(0, RUNS)
        .mapToObj(
            seed ->
                new Duel(
                    Arrays.stream(Seeds.permutation(gains.length, Seeds.stream(seed, "order")))
                        .mapToDouble(i -> gains[i])
                        .toArray()))
        .toList();
  }

  /** The mean, where a run without a verdict has used all labels. */
  private static double labels(List<Duel> duels, int all) {
    return duels.stream().mapToInt(duel -> duel.decidedAfter().orElse(all)).average().orElseThrow();
  }

  private static double[] gains(Path table, String champion, String challenger) {
    Map<String, String> truth = LabelFile.read(table.resolve("test-labels.csv")).byId();
    List<String> classes = ClassNames.sorted(Set.copyOf(truth.values()));
    Classification task = Policy.DEFAULT.task(classes);
    List<Map<String, Prediction>> logs =
        Stream.of(champion, challenger)
            .map(
                model ->
                    PredictionFile.open(
                            table.resolve("models/" + model + ".probabilities.csv"),
                            TableFiles.AS_THEY_ARE)
                        .read(classes, TableFiles.AS_THEY_ARE.onBadRow(), Progress.SILENT))
            .toList();
    return truth.entrySet().stream()
        .mapToDouble(
            label ->
                task.cost(
                        task.answer(requireNonNull(logs.get(0).get(label.getKey()))),
                        label.getValue())
                    - task.cost(
                        task.answer(requireNonNull(logs.get(1).get(label.getKey()))),
                        label.getValue()))
        .toArray();
  }
}
