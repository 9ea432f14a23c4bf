package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.Evaluator;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.papers.internal.Correlation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "correlate",
    hidden = true,
    description =
        "Print the point-biserial and Spearman correlations of methods' scores with the model's mistakes.")
public final class CorrelateCommand extends ConsoleCommand {
  @Mixin private BundleOptions options;

  @Option(
      names = "--labels",
      required = true,
      paramLabel = "FILE",
      description = "True labels that 'prepare' was not given, as for 'evaluate'.")
  private Path labels;

  @Option(
      names = "--methods",
      paramLabel = "NAME",
      split = ",",
      description = "Methods to show beside the bundle's own. Default: least-confidence.")
  private List<String> methods = List.of(Methods.CONFIDENCE);

  @Override
  protected void run(Terminal terminal) {
    methods.forEach(Methods::named);
    try (Bundle bundle = options.open()) {
      Evaluator evaluator = evaluator(bundle, terminal);
      String own = bundle.ranker().method();
      Ordering order = evaluator.order(own);
      if (order.mistakes() == 0 || order.mistakes() == order.size()) {
        throw new BadInputException(
            "by %s the model is wrong on %s of %s inputs, and a correlation needs both outcomes; check the class names, or give more labels"
                .formatted(labels, order.mistakes(), order.size()));
      }
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("Method", "APFD", "Point-biserial", "Spearman"));
      Stream.concat(Stream.of(own), methods.stream())
          .distinct()
          .forEach(method -> rows.add(row(method, evaluator)));
      terminal.print("The model is wrong on %,d of %,d inputs.", order.mistakes(), order.size());
      terminal.table(rows, Set.of(1, 2, 3));
    }
  }

  private Evaluator evaluator(Bundle bundle, Terminal terminal) {
    Map<String, String> truth = options.labels(bundle, labels);
    List<Features> features = new ArrayList<>();
    options.forEach(
        bundle, id -> truth.containsKey(id) && !bundle.hasLabel(id), terminal, features::add);
    if (features.isEmpty()) {
      throw new BadInputException(
          labels + " labels no new input; give labels of inputs that 'prepare' had no label for");
    }
    BundleOptions.warnOfTrainingIds(bundle, features, terminal);
    return new Evaluator(bundle, features, truth);
  }

  private static List<String> row(String method, Evaluator evaluator) {
    try {
      Ordering order = evaluator.order(method);
      Correlation correlation = Correlation.of(order);
      return List.of(
          method,
          figure(order.apfd()),
          figure(correlation.pointBiserial()),
          figure(correlation.spearman()));
    } catch (BadInputException e) {
      throw new BadInputException("--methods " + method + ": " + e.getMessage(), e);
    }
  }

  /** Scores that are all equal have no correlation. */
  private static String figure(double value) {
    return Double.isNaN(value) ? "none" : String.format(Locale.ROOT, "%.3f", value);
  }
}
