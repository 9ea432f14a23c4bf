package dev.mutarank.engine.targets.internal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.mutarank.engine.task.internal.Answer;

/**
 * Turns the mutants' guesses of an input's targets, and its answer, into the chance of a mistake.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "of")
@JsonSubTypes({
  @JsonSubTypes.Type(value = NumberPool.class, name = "numbers"),
  @JsonSubTypes.Type(value = TagPool.class, name = "tags")
})
sealed interface TargetPool permits NumberPool, TagPool {
  /**
   * What the mutants make of one answer.
   *
   * @param chances of a mistake, by fold
   * @param features the task's own
   */
  record Opinion(double[] chances, float[] features) {}

  /** The model's own probability that its answer is wrong; a half where it gave none. */
  double doubt(Answer answer);

  /** The {@code guesses} are by fold, by sort of mutant, by target. */
  Opinion opinion(double[][][] guesses, Answer answer);
}
