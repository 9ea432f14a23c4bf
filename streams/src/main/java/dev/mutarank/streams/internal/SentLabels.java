package dev.mutarank.streams.internal;

import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.LabelRecord;
import org.jspecify.annotations.Nullable;

/** Reads a label as it comes on the labels topic or over HTTP. */
public final class SentLabels {
  private SentLabels() {}

  /** Refuses one that the task could never judge an answer by. */
  public static LabelRecord read(byte @Nullable [] key, byte @Nullable [] value, Task task) {
    LabelRecord label = Envelopes.label(key, value, task.takesLists());
    if (!label.getSkipped()) {
      label.setLabel(task.checked(label.getLabel()));
    }
    return label;
  }
}
