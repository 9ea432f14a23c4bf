package dev.mutarank.app.internal.offline;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Pick;
import dev.mutarank.engine.select.Selector;
import dev.mutarank.engine.select.Selectors;
import dev.mutarank.engine.select.Strata;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "select",
    description =
        "Choose the inputs to label for a goal: finding mistakes, measuring accuracy, or retraining.")
public final class SelectCommand extends ConsoleCommand {
  private static final int SHOWN = 5;

  @Mixin private BundleOptions options;

  @Option(
      names = "--goal",
      required = true,
      paramLabel = "GOAL",
      description = "mistakes, accuracy or retraining.")
  private Goal goal;

  @Option(
      names = "--budget",
      required = true,
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "How many labels you can afford.")
  private int budget;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description =
          "Where to write rank,id,score,predicted,reason, and for accuracy each label's weight.")
  private Path out;

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description =
          "One from docs/reference/evaluation.md. Default: the best that we measured for the goal.")
  private String method = Methods.DEFAULT;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds the draw. Default: 0.")
  private long seed;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description = "For accuracy: the labels of an earlier run's picks. Prints the estimate.")
  private @Nullable Path labels;

  @Override
  protected void run(Terminal terminal) {

    Selector selector = Selectors.named(method, goal);
    if (labels != null && goal != Goal.ACCURACY) {
      throw new BadInputException("--labels is for --goal accuracy; leave it out");
    }
    Outputs.check(out, options.sources(Stream.ofNullable(labels).toArray(Path[]::new)));
    try (Bundle bundle = options.open()) {
      GoalOptions.requireServed(goal, bundle.task());
      List<Features> features = new ArrayList<>();
      options.forEach(bundle, id -> true, terminal, features::add);
      Candidates candidates = options.candidates(bundle, features);
      BundleOptions.warnOfTrainingIds(bundle, features, terminal);
      if (budget > candidates.size()) {
        terminal.warn("there are only " + candidates.size() + " inputs, so all are chosen");
      }
      Reasons reasons = bundle.reasons();
      IntFunction<Ranked> line =
          i -> reasons.line(candidates.features().get(i), (float) candidates.scores()[i]);
      List<Pick> picks =
          bundle.task().hasCosts()
                  && goal == Goal.MISTAKES
                  && selector.equals(Selectors.defaultFor(goal))
              ? Pick.head(candidates.by(i -> line.apply(i).worth()), budget)
              : selector.pick(candidates, budget, seed);
      if (labels != null) {
        estimate(picks, line, bundle, labels, terminal);
      }
      write(picks, line, terminal);
    }
  }

  private void write(List<Pick> picks, IntFunction<Ranked> line, Terminal terminal) {
    List<Ranked> lines = picks.stream().map(pick -> line.apply(pick.input())).toList();
    if (goal == Goal.ACCURACY) {
      Ranked.write(lines, "weight", place -> picks.get(place).weight(), out);
    } else {
      Ranked.write(lines, out);
    }
    if (labels == null) {
      terminal.queue(lines, SHOWN);
    }
    terminal.print("Wrote %,d inputs to label to %s", lines.size(), out);
    if (goal == Goal.ACCURACY && labels == null) {
      terminal.note(
          "Label all of them, and run this again with --labels. The accuracy is the summed weight of the right answers, not their plain share");
    }
  }

  private void estimate(
      List<Pick> picks, IntFunction<Ranked> line, Bundle bundle, Path file, Terminal terminal) {
    Task task = bundle.task();
    Map<String, String> truth = options.labels(bundle, file);
    List<String> missing =
        picks.stream()
            .map(pick -> line.apply(pick.input()).id())
            .filter(id -> !truth.containsKey(id))
            .toList();
    if (!missing.isEmpty()) {
      throw new BadInputException(
          "%s lacks %d of the picks, such as %s; label them all, and keep the inputs, --budget and --seed as they were"
              .formatted(file, missing.size(), BadInputException.quote(missing.get(0))));
    }
    List<String> unknown =
        picks.stream()
            .map(pick -> requireNonNull(truth.get(line.apply(pick.input()).id())))
            .filter(task::isStray)
            .toList();
    if (!unknown.isEmpty()) {
      String problem =
          "%d labels of %s, such as %s, are none of the model's classes (%s)"
              .formatted(
                  unknown.size(),
                  file,
                  BadInputException.quote(unknown.get(0)),
                  String.join(", ", task.choices()));
      if (unknown.size() == picks.size()) {
        throw new BadInputException(problem + "; spell them as the model does");
      }
      terminal.warn(problem + "; they count as its mistakes");
    }
    Strata.Accuracy accuracy =
        Strata.estimate(
            picks,
            i ->
                !task.isWrong(
                    Answer.bare(line.apply(i).predicted()),
                    requireNonNull(truth.get(line.apply(i).id()))));
    terminal.print(
        "The model's accuracy is about %.1f%%%s",
        100 * accuracy.value(),
        Selectors.named(method, goal).equals(Selectors.defaultFor(goal))
                || method.equals(Selectors.RANDOM.name())
            ? String.format(
                Locale.ROOT,
                " (95%% interval: %.1f%% to %.1f%%)",
                100 * accuracy.low(),
                100 * accuracy.high())
            : "; central picks are no random sample, so there is no interval");
  }
}
