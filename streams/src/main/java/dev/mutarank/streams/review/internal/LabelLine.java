package dev.mutarank.streams.review.internal;

import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Task;
import java.util.Comparator;
import java.util.List;

/**
 * A history with what lists ask of it worked out once.
 *
 * @param decision the step that first gave the present label, or else the last
 * @param changedAt the time of the last step
 */
public record LabelLine(
    LabelHistory history,
    LabelState state,
    Step decision,
    long changedAt,
    List<LabelHistory.Pair> pairs) {
  static final Comparator<LabelLine> NEWEST_FIRST =
      Comparator.comparingLong(LabelLine::changedAt).reversed().thenComparing(LabelLine::id);

  /** The history must have a step. */
  public static LabelLine of(LabelHistory history) {
    Step last = history.last().orElseThrow();
    return new LabelLine(
        history,
        history.state(),
        history.firstToGiveLabel().orElse(last),
        last.time(),
        history.pairs());
  }

  public String id() {
    return history.id();
  }

  /** Empty if it has none. */
  public String label() {
    return decision.label();
  }

  public String predicted() {
    return history.answer().predicted();
  }

  /** Whether both its label and the model's answer are known. */
  boolean isJudged() {
    return !label().isEmpty() && !predicted().isEmpty();
  }

  /** Whether a lead settled on another class than the step gave. */
  public boolean overrules(Step step) {
    return state == LabelState.SETTLED && !step.label().equals(label());
  }

  public boolean isMistake(Task task) {
    return isJudged() && task.isWrong(Answer.bare(predicted()), label());
  }
}
