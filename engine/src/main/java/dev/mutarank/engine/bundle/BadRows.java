package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import java.util.function.Consumer;

/** Stops at a row that cannot be used, or names it and goes on. */
public final class BadRows implements Consumer<BadInputException> {
  private static final int MOST_NAMED = 20;

  private final boolean skip;
  private final Progress progress;
  private long count;

  public BadRows(boolean skip, Progress progress) {
    this.skip = skip;
    this.progress = progress;
  }

  @Override
  public void accept(BadInputException fault) {
    if (!skip) {
      throw new BadInputException(
          fault.getMessage() + ", or leave such rows out with --skip-bad-rows", fault);
    }
    if (++count <= MOST_NAMED) {
      progress.warn("skipped " + fault.getMessage());
    }
  }

  public void sumUp() {
    if (count > MOST_NAMED) {
      progress.warn("skipped " + (count - MOST_NAMED) + " more rows");
    }
  }
}
