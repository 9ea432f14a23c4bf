package dev.mutarank.engine.rank;

import dev.mutarank.engine.rank.internal.AnswerView;

/**
 * An input's features and its true class.
 *
 * @param label the class's number, or -1 for a class that the model does not have
 * @param heldOut whether the model never trained on this label
 */
public record Labeled(Features features, int label, boolean heldOut) {
  /** An input whose label came after the bundle. The task's type is internal. */
  public static Labeled of(Features features, String label, AnswerView task) {
    return new Labeled(features, task.classes().indexOf(task.classOf(features, label)), true);
  }

  public boolean wrong() {
    return label != features.answer() || features.isNoClass();
  }
}
