package dev.mutarank.app.internal.answers;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.AnswerFile;
import dev.mutarank.engine.task.internal.TargetTask;
import java.util.Map;
import java.util.Set;

/** The log of a model that gives numbers or tags. */
record TargetLog(AnswerFile file, TargetTask task, Map<String, Answer> byId) implements Log {
  static TargetLog read(AnswerFile file, TargetTask task, Progress progress) {
    Map<String, Answer> byId = file.answers(task, progress);
    if (byId.isEmpty()) {
      throw new BadInputException(
          file.path() + " holds no predictions; give one row for each input");
    }
    return new TargetLog(file, task, byId);
  }

  @Override
  public Set<String> ids() {
    return byId.keySet();
  }

  @Override
  public Answer answer(String id) {
    return requireNonNull(byId.get(id));
  }
}
