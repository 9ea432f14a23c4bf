package dev.mutarank.benchmarks;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.rank.Methods;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "mlprior",
    modelTransformer = PapersBenchmark.OwnPage.class,
    description = "MLPrior's five rankers, on the logistic and tree models of Adult and Bank.")
final class MlPriorBenchmark extends Benchmark {
  private static final List<String> METHODS =
      List.of(
          "mlprior",
          "mlprior-tree",
          "mlprior-knn",
          "mlprior-logistic",
          "mlprior-bayes",
          Methods.CONFIDENCE);

  /** A model, with the thesis's APFD for each of the methods. */
  private record Known(String table, String model, List<Double> published) {}

  private static final List<Known> MODELS =
      List.of(
          new Known("adult", "logistic", List.of(.829, .786, .746, .722, .737, .688)),
          new Known("adult", "tree", List.of(.810, .706, .796, .740, .787, .739)),
          new Known("bank", "logistic", List.of(.878, .801, .795, .757, .784, .769)),
          new Known("bank", "tree", List.of(.863, .747, .833, .786, .823, .770)));

  @Mixin private PaperBundles bundles;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    List<String> header = new ArrayList<>(METHODS.stream().map(name -> "`" + name + "`").toList());
    header.add("Attributes alone");
    MarkdownTable table = new MarkdownTable("Model", header);
    for (Known known : MODELS) {
      table.row(known.table() + " " + known.model(), cells(trial(known), known.published()));
    }
    places.publish("mlprior", table);
  }

  private PaperTrial trial(Known known) throws IOException, InterruptedException {
    Path home = places.table(known.table());
    Path model = new TableTrial(home, home, known.model()).modelFile();
    return PaperTrial.of(
        bundles.prepare(known.table() + "-" + known.model(), Arguments.prepare(model, home)),
        Optional.of(home.resolve("test.csv.gz")),
        home.resolve("test-labels.csv"));
  }

  private static List<String> cells(PaperTrial trial, List<Double> published) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < METHODS.size(); i++) {
      cells.add("%.3f (%.3f)".formatted(trial.order(METHODS.get(i)).apfd(), published.get(i)));
    }
    PaperTrial attributes = trial.without(Group.MODEL_FAMILY).without("input");
    cells.add("%.3f".formatted(attributes.order(METHODS.get(0)).apfd()));
    return cells;
  }
}
