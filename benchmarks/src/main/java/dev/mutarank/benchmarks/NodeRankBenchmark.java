package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.evaluate.Bootstrap;
import dev.mutarank.engine.evaluate.Estimate;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.papers.PaperMethods;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "noderank",
    modelTransformer = PapersBenchmark.OwnPage.class,
    description = "NodeRank's variants and GraphPrior's rankers, on the GCNs of Cora and CiteSeer.")
final class NodeRankBenchmark extends Benchmark {
  private static final String SUM = PaperMethods.NODERANK;
  private static final String STRUCTURE = "structure";
  private static final String MODEL = Group.MODEL_FAMILY;

  /** How long the authors' scripts train these models. */
  private static final Map<String, Integer> EPOCHS = Map.of("cora", 10, "citeseer", 5);

  @Mixin private PaperBundles bundles;

  /**
   * One graph's trials. In the two with the statistical kill, the model's runs train for as long as
   * it did, or for as long as the mutants.
   */
  private record Trials(PaperTrial plain, PaperTrial ownEpochs, PaperTrial mutantsEpochs) {}

  /**
   * A row of the table.
   *
   * @param published the paper's figure; docs/papers.md says what each is a mean of
   */
  private record Variant(String name, String published, Function<Trials, Ordering> order) {
    static Variant method(String method, String published) {
      return new Variant("`" + method + "`", published, trials -> trials.plain().order(method));
    }

    static Variant without(String family, String published) {
      return new Variant(
          "`noderank` without " + family + " mutants",
          published,
          trials -> trials.plain().without(family).order(SUM));
    }
  }

  /** The first is the one that the others are compared with. */
  private static final List<Variant> VARIANTS =
      List.of(
          Variant.method(SUM, "0.7612"),
          Variant.method("noderank-voting", ""),
          Variant.method("noderank-stacking", ""),
          new Variant(
              "`noderank`, statistical kill", "0.7449", trials -> trials.ownEpochs().order(SUM)),
          new Variant(
              "The same without `--kill-epochs`", "", trials -> trials.mutantsEpochs().order(SUM)),
          Variant.without(STRUCTURE, ""),
          Variant.without("feature", ""),
          Variant.without(MODEL, "0.6556"),
          new Variant(
              "`noderank`, feature mutants alone",
              "0.6078",
              trials -> trials.plain().without(MODEL).without(STRUCTURE).order(SUM)),
          Variant.method("graphprior-forest", "0.766"),
          Variant.method("graphprior-lightgbm", "0.761"),
          Variant.method("graphprior-xgboost", "0.759"),
          Variant.method("graphprior-logistic", "0.749"),
          Variant.method("graphprior-kills", "0.748"),
          Variant.method("graphprior-neural", "0.734"),
          Variant.method(Methods.CONFIDENCE, "0.6952"));

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    List<Trials> graphs = new ArrayList<>();
    for (String dataset : QualityBenchmark.DATASETS) {
      int epochs = requireNonNull(EPOCHS.get(dataset));
      graphs.add(
          new Trials(
              trial(dataset, "plain"),
              trial(dataset, "own-epochs", "--kill", "statistical", "--kill-epochs", epochs),
              trial(dataset, "statistical", "--kill", "statistical")));
    }
    List<List<Ordering>> orders =
        VARIANTS.stream().map(variant -> graphs.stream().map(variant.order()).toList()).toList();
    MarkdownTable table =
        new MarkdownTable(
            "APFD",
            "Cora",
            "CiteSeer",
            "Mean",
            "Less `noderank`, with its 95% interval",
            "Published");
    for (int row = 0; row < VARIANTS.size(); row++) {
      List<Ordering> own = orders.get(row);
      table.row(
          VARIANTS.get(row).name(),
          "%.4f".formatted(own.get(0).apfd()),
          "%.4f".formatted(own.get(1).apfd()),
          "%.4f".formatted(meanApfd(own)),
          row == 0 ? "" : difference(own, orders.get(0)),
          VARIANTS.get(row).published());
    }
    places.publish("noderank", table);
  }

  private PaperTrial trial(String dataset, String name, Object... flags)
      throws IOException, InterruptedException {
    Path data = places.graph(dataset);
    Arguments prepare =
        Arguments.prepare(
            data.resolve("models/published-gcn.safetensors"),
            data,
            data.resolve("train-labels.csv"));
    return PaperTrial.of(
        bundles.prepare(dataset + "-gcn-" + name, prepare.with(flags)),
        Optional.empty(),
        data.resolve("test-labels.csv"));
  }

  private static double meanApfd(List<Ordering> orders) {
    return orders.stream().mapToDouble(Ordering::apfd).average().orElseThrow();
  }

  /** Each graph's test nodes are resampled on their own, and both orders share each resample. */
  private static String difference(List<Ordering> orders, List<Ordering> others) {
    List<double[]> draws =
        IntStream.range(0, orders.size())
            .mapToObj(
                i -> Bootstrap.of(orders.get(i).size(), i).gains(orders.get(i), others.get(i)))
            .toList();
    return Cells.interval(
        Estimate.of(meanApfd(orders) - meanApfd(others), Cells.columnMeans(draws)));
  }
}
