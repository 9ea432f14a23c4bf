package dev.mutarank.app.internal.options;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.internal.ClassSpelling;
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
          "The model answers CLASS, or the positive one of two classes, from this probability on. Default: as prepared, or the top class.")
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

  @Option(
      names = "--positive-class",
      paramLabel = "CLASS",
      description =
          "The one of two classes that a lone score is about. Default: as prepared, as the labels show, or else the second.")
  private @Nullable String positiveClass;

  @Option(
      names = "--trust-answers",
      description =
          "Go on although the model's answers fit the labels so badly that they seem to be misread.")
  private boolean trustAnswers;

  public Optional<String> timeField() {
    return Optional.ofNullable(timeField).filter(name -> !name.isEmpty());
  }

  Optional<String> threshold() {
    return Optional.ofNullable(threshold);
  }

  void refuseClassFlags(String task) {
    if (costs != null || hasFirstPass() || positiveClass != null) {
      throw new BadInputException(
          "--costs, --first-pass and --positive-class are for models that give one class; with --task %s, leave them out"
              .formatted(task));
    }
  }

  /** The part of a policy that holds for every task. */
  public Policy forAnyTask() {
    return new Policy(
        Decision.TOP, Costs.NONE, 0, timeField().orElse(""), List.of(), "", trustAnswers);
  }

  public boolean hasFirstPass() {
    return firstPass != null && firstPass < 1;
  }

  public Policy over(Policy stored, List<String> classes) {
    return over(stored, classes, null);
  }

  /** As above, for a second model that may have its {@code own} threshold. */
  public Policy over(Policy stored, List<String> classes, @Nullable String own) {
    String threshold = own == null ? this.threshold : own;
    if (firstPass != null && firstPass == 0) {
      throw new BadInputException(
          "--first-pass is 0, which runs no mutants; use a share above 0, or --method least-confidence");
    }
    Policy logged =
        stored.logging(
            stored.loggedOrder(),
            positiveClass == null ? stored.positiveClass() : oneOfTwo(positiveClass, classes));
    return new Policy(
        threshold == null
            ? stored.decision()
            : Decision.parse(
                threshold.contains("=") || classes.size() != 2
                    ? threshold
                    : logged.positiveOf(classes) + "=" + threshold,
                classes),
        costs == null ? stored.costs() : Costs.parse(costs, classes),
        firstPass == null ? stored.firstPass() : firstPass % 1,
        timeField == null ? stored.timeField() : timeField,
        logged.loggedOrder(),
        logged.positiveClass(),
        trustAnswers || stored.trustsAnswers());
  }

  private static String oneOfTwo(String name, List<String> classes) {
    int found = new ClassSpelling(classes).ofAnswer(name);
    if (found < 0 || classes.size() != 2) {
      throw new BadInputException(
          "--positive-class is %s, but it must name one of two classes, and the classes are %s"
              .formatted(quote(name), quote(String.join(", ", classes))));
    }
    return classes.get(found);
  }
}
