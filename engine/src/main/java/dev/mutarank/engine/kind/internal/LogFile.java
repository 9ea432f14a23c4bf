package dev.mutarank.engine.kind.internal;

import java.nio.file.Path;

/** A file of logged predictions, as far as joining it to another goes. */
public interface LogFile {
  Path path();

  /** How many rows it has, those that cannot be read included. */
  long rows();

  /** Whether rows are told by their place alone. */
  boolean lacksIds();
}
