package dev.mutarank.engine.bundle;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Judgement;

/** Times a file's inputs by a field, or without one by their places. */
final class FileTimes {
  private final String field;
  private long seen;
  private boolean anyHadOne;

  FileTimes(String field) {
    this.field = field;
  }

  double next(Judgement.Judged input) {
    seen++;
    anyHadOne |= !Double.isNaN(input.time());
    return field.isEmpty() ? (double) seen : input.time();
  }

  /** Refuses a field that no input has, since its name is then probably wrong. */
  void check() {
    if (!field.isEmpty() && seen > 0 && !anyHadOne) {
      throw new BadInputException(
          "no input has a time in the column %s; spell --time-field exactly as the header does, or give --time-field= to go by the rows' order"
              .formatted(quote(field)));
    }
  }
}
