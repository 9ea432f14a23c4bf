package dev.mutarank.engine.internal;

import dev.mutarank.engine.BadInputException;

/** The error of a slim build that is asked for more than tables. */
public final class MissingLibrary {
  private MissingLibrary() {}

  public static BadInputException error(String library) {
    return new BadInputException(
        "this needs %s, which a tables-only build leaves out; in place of mutarank-tables, install the wheel mutarank or depend on mutarank-engine"
            .formatted(library));
  }
}
