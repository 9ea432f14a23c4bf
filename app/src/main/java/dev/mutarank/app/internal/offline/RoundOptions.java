package dev.mutarank.app.internal.offline;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.internal.LearningCurves;
import dev.mutarank.engine.evaluate.internal.Rounds;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.rank.Features;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of {@code evaluate} that set its budgets, and the replay in rounds that they ask for.
 */
final class RoundOptions {
  private static final int USUAL_K = 100;
  private static final double USUAL_SHARE = 0.05;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description =
          "Also replay the labeling loop: the inputs arrive in N rounds, in their order, and after each the head of the queue is labeled and the ranker learns.")
  private @Nullable Integer rounds;

  @Option(
      names = "--budget",
      paramLabel = "K|SHARE",
      description =
          "The k of precision and RAUC at k, and the most labels for the other goals. Default: 100. With --rounds, the labels of all rounds, as a number or a share of the inputs such as 0.05 or 5%%. Default: 5%%.")
  private @Nullable String budget;

  /** Refuses a budget that cannot be read before any work is done. */
  void check() {
    share(1);
  }

  boolean replays() {
    return rounds != null;
  }

  /** The k of the measures at k. */
  int k(int inputs) {
    return budget == null ? USUAL_K : (int) Math.max(1, Math.round(share(inputs) * inputs));
  }

  List<LearningCurves> replay(
      BundleOptions options,
      Bundle bundle,
      List<Features> inputs,
      Map<String, String> truth,
      Progress progress) {
    if (rounds == null) {
      return List.of();
    }
    Set<String> ids = inputs.stream().map(Features::id).collect(Collectors.toSet());
    Function<Map<String, String>, List<Features>> rescored =
        labels -> {
          List<Features> again = new ArrayList<>();
          if (bundle.holdsInputs()) {
            options.forEach(
                bundle,
                id -> ids.contains(id) && !labels.containsKey(id),
                labels,
                Progress.SILENT,
                again::add);
          }
          return again;
        };
    Rounds loop =
        Rounds.of(inputs, truth, bundle.task(), rounds, Math.min(1, share(inputs.size())));
    return List.of(LearningCurves.of(loop, bundle, rescored, progress));
  }

  /** A whole number counts labels, and anything else is a share of the inputs. */
  private double share(int inputs) {
    if (budget == null) {
      return USUAL_SHARE;
    }
    if (budget.matches("\\+?0*[1-9]\\d{0,9}")) {
      return Math.min(Integer.MAX_VALUE, Long.parseLong(budget)) / (double) inputs;
    }
    double share =
        budget.endsWith("%")
            ? Numbers.parse(budget.substring(0, budget.length() - 1)) / 100
            : Numbers.parse(budget);
    if (!(share > 0 && share <= 1)) {
      throw new BadInputException(
          "--budget is "
              + quote(budget)
              + "; use a whole number of 1 or more, or a share such as 0.05 or 5%");
    }
    return share;
  }
}
