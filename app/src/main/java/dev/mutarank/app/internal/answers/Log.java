package dev.mutarank.app.internal.answers;

import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Task;
import java.nio.file.Path;
import java.util.Set;

/** One model's logged answers, read without a bundle. */
sealed interface Log permits ClassLog, TargetLog {
  Task task();

  Set<String> ids();

  Answer answer(String id);

  Path path();

  /** Whether rows are told by their place alone. */
  boolean lacksIds();

  /** How many rows its file has, those that were skipped included. */
  long rows();
}
