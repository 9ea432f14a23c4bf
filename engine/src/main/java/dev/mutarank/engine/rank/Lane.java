package dev.mutarank.engine.rank;

import dev.mutarank.engine.BadInputException;
import java.util.stream.Stream;

/**
 * A part of the queue. Mistakes on familiar inputs point at the model, and on unfamiliar ones at
 * gaps in its training data.
 */
public enum Lane {
  ALL,
  FAMILIAR,
  UNFAMILIAR;

  /** Reads a lane's lower-case name; an empty one means all. */
  public static Lane named(String name) {
    return Stream.of(values())
        .filter(lane -> name.isEmpty() || lane.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no lane "
                        + BadInputException.quote(name)
                        + "; use all, familiar or unfamiliar"));
  }

  public boolean holds(boolean unfamiliar) {
    return this == ALL || unfamiliar == (this == UNFAMILIAR);
  }
}
