package dev.mutarank.engine.slices.internal;

import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Task;

/**
 * An input as the search sees it.
 *
 * @param suggested its label, or else the likeliest other answer
 * @param loss 1 or 0 where a label says whether the answer is wrong, and else the score
 */
public record SliceRow(String id, float[] vector, String predicted, String suggested, float loss) {
  /** A scored input that has no label. */
  public static SliceRow of(Features input, Task task, Scorer scorer) {
    return new SliceRow(
        input.id(),
        input.vector(),
        task.answer(input).text(),
        task.rival(input),
        (float) scorer.score(input));
  }

  /** The same with the label's verdict as its loss, which is NaN if the label is empty. */
  public SliceRow labeled(String label, Task task) {
    return new SliceRow(
        id,
        vector,
        predicted,
        label,
        label.isEmpty() ? Float.NaN : task.isWrong(Answer.bare(predicted), label) ? 1 : 0);
  }

  /** For a row that {@link #labeled} gave. */
  public boolean isLabeled() {
    return !Float.isNaN(loss);
  }

  /** NaN where the vector has no such place. */
  float at(int place) {
    return place < vector.length ? vector[place] : Float.NaN;
  }
}
