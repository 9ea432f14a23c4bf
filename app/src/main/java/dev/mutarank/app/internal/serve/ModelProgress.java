package dev.mutarank.app.internal.serve;

import dev.mutarank.engine.Progress;
import dev.mutarank.streams.log.internal.ModelScope;

/** Logs notes and warnings under a model's name. Models work at once, so none tells its steps. */
record ModelProgress(String name, Progress progress) implements Progress {
  @Override
  public void note(String message) {
    ModelScope.run(name, () -> progress.note(message));
  }

  @Override
  public void warn(String message) {
    ModelScope.run(name, () -> progress.warn(message));
  }
}
