package dev.mutarank.engine.task.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.rank.Features;
import java.util.List;

/**
 * What a model is for. The queue, estimates, comparisons and slices ask it about answers and
 * labels, and never look inside them.
 */
public sealed interface Task permits Classification, TargetTask {
  /** The value of {@code --task} that asks for it. */
  String flag();

  /** The classes among which mutants and rankers choose. */
  List<String> classes();

  /** The names that a labeler chooses among, if there are any. */
  List<String> choices();

  /** The one of its classes that a label gives this input. It may be one that the model lacks. */
  String classOf(Features scored, String label);

  /** What production acted on. */
  Answer answer(Features scored);

  /** The answer in the words that the queue shows. */
  String predicted(Features scored);

  /**
   * What the answer should likeliest have been, if it is wrong; empty if nothing is known of that.
   */
  String rival(Features scored);

  /** What only this task can say of why the answer may be wrong; it may be empty. */
  String reason(Features scored);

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

  /** 0 for a right answer. A mistake costs 1 unless {@link #hasCosts}. */
  double cost(Answer answer, String label);

  /**
   * The score times what this input's mistake would cost; 0 without costs, and above 0 with them.
   */
  float expectedCost(Features scored, double score);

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
