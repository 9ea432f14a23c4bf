package dev.mutarank.engine;

/** Where long work reports how far it is and what it assumed. Every method may do nothing. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** {@code done} of {@code total} units of {@code task} are finished. */
  default void advance(String task, long done, long total) {}

  /** An assumption or a finding that the user should see. */
  default void note(String message) {}

  /** Something that is probably a mistake, but does not stop the work. */
  default void warn(String message) {}
}
