package dev.mutarank.engine.targets.internal;

import java.util.List;
import dev.mutarank.engine.task.internal.Regression;
import dev.mutarank.engine.task.internal.MultiLabel;
import java.util.Optional;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.TargetTask;
import java.util.function.ToDoubleFunction;

/** A task's labels as the numbers that mutants guess, and the fit that pools those guesses. */
sealed interface Targets permits NumberTargets, TagTargets {
  /**
   * A labeled input, with guesses by mutants that never saw it.
   *
   * @param guesses by sort of mutant, by target; the linear one is last
   */
  record Lesson(double[][] guesses, String label, Optional<Answer> answer, boolean heldOut) {}

  /** Picks the lessons on which the model's answers count as those for new inputs would. */
  @FunctionalInterface
  interface Fairness {
    List<Lesson> among(ToDoubleFunction<Lesson> modelLoss, ToDoubleFunction<Lesson> mutantLoss);
  }

  static Targets of(TargetTask task, List<String> labels) {
    return task instanceof MultiLabel tags
        ? new TagTargets(tags)
        : new NumberTargets((Regression) task, NormalScale.of(labels.stream().mapToDouble(Double::parseDouble).toArray()));
  }

  double[] of(String label);

  /** Where the label lies among the others, for {@link Grades}. */
  double[] place(String label);

  TargetPool pool(List<Lesson> lessons, Fairness fairness);
}
