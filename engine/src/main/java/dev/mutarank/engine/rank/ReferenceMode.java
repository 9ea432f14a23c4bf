package dev.mutarank.engine.rank;

/** Whether the model trained on the reference labels. */
public enum ReferenceMode {
  /** It did, so its answers on them say little about its mistakes. */
  TRAINING,
  /** It never saw them. */
  HELD_OUT,
  /** Decide from how it treats labeled and unlabeled inputs. */
  AUTO
}
