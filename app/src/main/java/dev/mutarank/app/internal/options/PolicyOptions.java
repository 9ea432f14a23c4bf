package dev.mutarank.app.internal.options;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.rank.Costs;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that say how a team acts on its model. {@code prepare} stores them, and other
 * commands override that.
 */
public final class PolicyOptions {
  @Option(
      names = "--threshold",
      paramLabel = "[CLASS=]P",
      description =
          "The model answers CLASS, or the second of two classes, from this probability on. Default: as prepared, or the top class.")
  private @Nullable String threshold;

  @Option(
      names = "--costs",
      paramLabel = "COSTS",
      description =
          "Order by expected cost: CLASS=COST,... for missing each class, or a file of label,predicted,cost.")
  private @Nullable String costs;

  @Option(
      names = "--first-pass",
      paramLabel = "SHARE",
      converter = Choices.Share.class,
      description =
          "Run mutants only on about this share of inputs, those that the model is least sure of; 1 runs all. Default: as prepared, or 1.")
  private @Nullable Double firstPass;

  @Option(
      names = "--time-field",
      paramLabel = "NAME",
      description =
          "The field that says when an input happened, as a number or an ISO date, so that live mutants follow drift. Default: as prepared, or the order of arrival.")
  private @Nullable String timeField;

  public Optional<String> timeField() {
    return Optional.ofNullable(timeField).filter(name -> !name.isEmpty());
  }

  public boolean hasFirstPass() {
    return firstPass != null && firstPass < 1;
  }

  public Policy over(Policy stored, List<String> classes) {
    if (firstPass != null && firstPass == 0) {
      throw new BadInputException(
          "--first-pass is 0, which runs no mutants; use a share above 0, or --method least-confidence");
    }
    return new Policy(
        threshold == null ? stored.decision() : Decision.parse(threshold, classes),
        costs == null ? stored.costs() : Costs.parse(costs, classes),
        firstPass == null ? stored.firstPass() : firstPass % 1,
        timeField == null ? stored.timeField() : timeField);
  }
}
