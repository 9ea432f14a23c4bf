package dev.mutarank.engine.kind;

/**
 * Things that run together on an input: the model, a stack of mutants, or signals from labels.
 *
 * @param family the mutant family that it counts toward, such as "structure"
 * @param size how many mutants or signals it has
 */
public record Group(String name, Role role, String family, int size) {
  /** The family of every mutant that is another model, not another input. */
  public static final String MODEL_FAMILY = "model";

  /** What a group's {@link Outcome} holds. */
  public enum Role {
    /** The model itself: its log-probabilities. */
    MODEL,
    /** Mutants: the class that each predicts. */
    MUTANTS,
    /** Mutants of which number k never saw fold k of the labels: classes and log-probabilities. */
    CROSS_FITTED,
    /** Per signal, the support for each class from labels other than the input's own. */
    CONTEXT
  }

  public boolean hasMutants() {
    return role == Role.MUTANTS || role == Role.CROSS_FITTED;
  }
}
