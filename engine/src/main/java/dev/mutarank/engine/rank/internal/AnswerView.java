package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.rank.Features;
import java.util.List;

/**
 * How rankers and the queue read the answer in an input's features. The defaults are for a model
 * that gives one class, and any other task overrides them.
 */
public interface AnswerView {
  record OfClasses(List<String> classes, Costs costs) implements AnswerView {}

  /** The classes among which mutants and rankers choose. */
  List<String> classes();

  default Costs costs() {
    return Costs.NONE;
  }

  /** The one of its classes that a label gives this input. It may be one that the model lacks. */
  default String classOf(Features scored, String label) {
    return label;
  }

  /** The answer in the words that the queue shows. */
  default String predicted(Features scored) {
    return scored.predicted(classes());
  }

  /**
   * What the answer should likeliest have been, if it is wrong; empty if nothing is known of that.
   */
  default String rival(Features scored) {
    return classes().get(scored.rival());
  }

  /** What only this task can say of why the answer may be wrong; it may be empty. */
  default String reason(Features scored) {
    return "";
  }

  /**
   * The score times what this input's mistake would cost; 0 without costs, and above 0 with them.
   */
  default float expectedCost(Features scored, double score) {
    return costs().expected(scored, score);
  }
}
