package dev.mutarank.engine.kind;

import java.util.List;

/**
 * A kind whose mutants are trained, with the labels that they were trained on.
 *
 * @param method the ranking method that the recipe calls for
 */
public record Trained(
    Kind<?> kind, List<Reference> reference, String recipe, String method, long seed) {

  /**
   * A labeled input.
   *
   * @param fold the cross-fitted mutants that never saw it
   * @param heldOut whether the user says that the model never saw it
   */
  public record Reference(Input input, int label, int fold, boolean heldOut) {}
}
