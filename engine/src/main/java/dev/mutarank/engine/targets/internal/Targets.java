package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.MultiLabel;
import dev.mutarank.engine.task.internal.Regression;
import dev.mutarank.engine.task.internal.TargetTask;
import java.util.List;
import java.util.Optional;

/** A task's labels as the numbers that mutants guess, and the fit that pools those guesses. */
sealed interface Targets permits NumberTargets, TagTargets {
  /**
   * A labeled input, with guesses by mutants that never saw it.
   *
   * @param guesses by sort of mutant, by target
   */
  record Lesson(double[][] guesses, String label, Optional<Answer> answer, boolean heldOut) {}

  /**
   * The lessons on which the model is weighed against the mutants; none if too few have an answer.
   *
   * @param fair false if the model may have trained on them. Its weight there is then only an upper
   *     bound. One that is not far ahead even there is likely behind on new inputs, so it gets half
   *     the cube of that.
   */
  record Trial(List<Lesson> lessons, boolean fair) {
    /** The model's share, given that which fits the lessons best. */
    double share(double fitted) {
      double share = Math.max(0, Math.min(1, fitted));
      return lessons.isEmpty() ? 0.5 : fair ? share : Math.pow(share, 3) / 2;
    }
  }

  static Targets of(TargetTask task, List<String> labels) {
    return task instanceof MultiLabel tags
        ? new TagTargets(tags)
        : new NumberTargets(
            (Regression) task,
            NormalScale.of(labels.stream().mapToDouble(Double::parseDouble).toArray()));
  }

  double[] of(String label);

  /** Where the label lies among the others, for {@link Grades}. */
  double[] place(String label);

  int mostGrades();

  TargetPool pool(List<Lesson> lessons, Trial trial);
}
