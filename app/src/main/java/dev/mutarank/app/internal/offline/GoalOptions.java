package dev.mutarank.app.internal.offline;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.GoalCurves;
import dev.mutarank.engine.evaluate.GoalStudy;
import dev.mutarank.engine.internal.MissingLibrary;
import dev.mutarank.engine.kind.Retraining;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Selector;
import dev.mutarank.engine.select.Selectors;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option of {@code evaluate} that says which goals to study, and the study. */
final class GoalOptions {
  private static final int FEWEST_INPUTS = 40;
  private static final int DRAWS = 200;
  private static final int TRAININGS = 3;

  @Option(
      names = "--goals",
      paramLabel = "GOAL",
      split = ",",
      description =
          "Any of mistakes, accuracy and retraining, which is the slowest. Default: all, or with --rounds only mistakes.")
  private List<Goal> chosen = List.of();

  /**
   * Each goal's default against random choice, at budgets up to {@code most}. Mistakes have the
   * rest of the evaluation.
   */
  List<GoalCurves> study(
      BundleOptions options,
      Bundle bundle,
      List<Features> features,
      Map<String, String> truth,
      int most,
      boolean inRounds,
      Progress progress) {

    List<Goal> goals =
        chosen.isEmpty() && !inRounds
            ? Stream.of(Goal.values()).filter(goal -> serves(goal, bundle.task())).toList()
            : chosen;
    if (goals.isEmpty()) {
      return List.of();
    }
    if (features.size() < FEWEST_INPUTS) {
      progress.note("Leaving out the other goals, which need " + FEWEST_INPUTS + " labeled inputs");
      return List.of();
    }
    GoalStudy study =
        new GoalStudy(
            options.candidates(bundle, features),
            features.stream()
                .collect(
                    Collectors.toMap(
                        Features::id,
                        one -> bundle.task().classOf(one, requireNonNull(truth.get(one.id()))))));
    List<GoalCurves> curves = new ArrayList<>();
    if (goals.contains(Goal.ACCURACY)) {
      List<Integer> budgets =
          steps(Math.min(most, features.size() / 2), 5).stream().filter(one -> one > 0).toList();
      curves.add(study.accuracy(rivals(Goal.ACCURACY), budgets, DRAWS));
    }
    if (goals.contains(Goal.RETRAINING) && chosen.isEmpty() && MissingLibrary.isTablesOnly()) {
      progress.note("Leaving out retraining, since a tables-only build has no PyTorch");
    } else if (goals.contains(Goal.RETRAINING)) {
      progress.note("Retraining on chosen labels; --goals mistakes,accuracy leaves that out");
      List<Integer> budgets = steps(Math.min(most, features.size() / 4), 2);
      Function<Retraining, GoalCurves> retrain =
          model -> study.retraining(rivals(Goal.RETRAINING), budgets, TRAININGS, model);
      curves.add(options.retraining(bundle, features, retrain));
    }
    return curves;
  }

  void check(Task task) {
    chosen.forEach(goal -> requireServed(goal, task));
  }

  static void requireServed(Goal goal, Task task) {
    if (!serves(goal, task)) {
      throw new BadInputException(
          "the goal %s is for models that give one class, and the bundle is for --task %s; choose another"
              .formatted(goal.word(), task.flag()));
    }
  }

  private static boolean serves(Goal goal, Task task) {
    return goal != Goal.RETRAINING || task instanceof Classification;
  }

  private static List<Selector> rivals(Goal goal) {
    return List.of(Selectors.defaultFor(goal), Selectors.RANDOM);
  }

  private static List<Integer> steps(int most, int count) {
    return IntStream.rangeClosed(0, count)
        .map(step -> most * step / count)
        .distinct()
        .boxed()
        .toList();
  }
}
