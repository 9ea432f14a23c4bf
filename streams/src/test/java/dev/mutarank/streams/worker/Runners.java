package dev.mutarank.streams.worker;

import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.streams.internal.Verdict;
import java.util.List;

/** Lets the tests of other packages run tasks as a worker does. */
public final class Runners {
  private Runners() {}

  public static List<Verdict> judge(TaskRunner runner, List<TaskRecord> tasks) {
    return runner.judge(tasks);
  }
}
