package dev.mutarank.engine.task.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.internal.AnswerView;
import java.util.List;

/**
 * What a model is for. The queue, estimates, comparisons and slices ask it about answers and
 * labels, and never look inside them.
 */
public sealed interface Task extends AnswerView permits Classification, TargetTask {
  /** The value of {@code --task} that asks for it. */
  String flag();

  /** The names that a labeler chooses among, if there are any. */
  List<String> choices();

  /** What production acted on. */
  Answer answer(Features scored);

  /** The label in the task's own spelling, or a {@link BadInputException} if it can be none. */
  String checked(String label);

  /** As above, where a label that was once stored must stay as it is. */
  default String spelled(String label) {
    try {
      return checked(label);
    } catch (BadInputException e) {
      return label;
    }
  }

  /** Whether a label may come as a list. */
  default boolean takesLists() {
    return false;
  }

  /** The name under which an answer is counted. There are few of them, however many answers. */
  String stratum(String answer);

  boolean isWrong(Answer answer, String label);

  /** Whether the model could never give that label as its answer, which may be a misspelling. */
  boolean isStray(String label);

  /** What such labels are, to end a sentence. */
  default String strayInWords() {
    return "are no class of the model";
  }

  /** 0 for a right answer. A mistake costs 1 unless {@link #hasCosts}. */
  double cost(Answer answer, String label);

  boolean hasCosts();

  /** No mistake costs more. It is above 0. */
  double largestCost();

  /** The most by which the costs of two answers to one input can differ. */
  default double stake(Answer one, Answer other) {
    return largestCost();
  }

  /** The figures besides accuracy. One that these answers cannot give is left out. */
  Measures measure(List<Checked> checked);
}
