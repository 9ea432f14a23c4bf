package dev.mutarank.engine.internal;

import dev.mutarank.engine.BadInputException;

/** The error of a slim build that is asked for more than tables. */
public final class MissingLibrary {
  private MissingLibrary() {}

  /** Whether a class is missing, because the build is tables-only. */
  public static boolean explains(Throwable failure) {
    return failure.getCause() instanceof ClassNotFoundException && isTablesOnly();
  }

  public static boolean isTablesOnly() {
    return MissingLibrary.class.getResource("/ai/djl/pytorch/engine/PtEngine.class") == null;
  }

  public static BadInputException error(String library) {
    return new BadInputException(
        "this needs %s, which a tables-only build leaves out; in place of mutarank-tables, install the wheel mutarank or depend on mutarank-engine"
            .formatted(library));
  }
}
