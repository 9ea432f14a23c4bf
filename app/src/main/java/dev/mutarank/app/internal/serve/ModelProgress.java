package dev.mutarank.app.internal.serve;

import dev.mutarank.engine.Progress;

/** Says which model a note or a warning is about. Models work at once, so none draws a bar. */
record ModelProgress(String name, Progress progress) implements Progress {
  @Override
  public void note(String message) {
    progress.note(name + ": " + message);
  }

  @Override
  public void warn(String message) {
    progress.warn(name + ": " + message);
  }
}
