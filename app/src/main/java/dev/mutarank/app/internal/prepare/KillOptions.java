package dev.mutarank.app.internal.prepare;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.node.StatisticalKill;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that say when a model mutant counts as killed. */
final class KillOptions {
  enum Rule {
    PLAIN,
    STATISTICAL
  }

  @Option(
      names = "--kill",
      paramLabel = "RULE",
      description =
          "For the paper recipe: plain (default), or statistical, which trains every model mutant many times.")
  private Rule rule = Rule.PLAIN;

  @Option(
      names = "--kill-runs",
      paramLabel = "N",
      description = "Trainings per mutant for the statistical kill. Default: 20.")
  private int runs = 20;

  @Option(
      names = "--kill-effect",
      paramLabel = "D",
      description = "The least Cohen's d for the statistical kill. Default: 0.5.")
  private double effectSize = 0.5;

  @Option(
      names = "--kill-epochs",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "The model's own epochs, for the statistical kill. Default: the mutants'.")
  private int modelEpochs;

  Optional<StatisticalKill> statistical() {
    return rule == Rule.STATISTICAL
        ? Optional.of(new StatisticalKill(runs, effectSize, modelEpochs))
        : Optional.empty();
  }
}
