package dev.mutarank.app.internal.answers;

import dev.mutarank.engine.kind.internal.LogFile;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Task;
import java.util.Set;

/** One model's logged answers, read without a bundle. */
sealed interface Log permits ClassLog, TargetLog {
  Task task();

  Set<String> ids();

  Answer answer(String id);

  LogFile file();
}
