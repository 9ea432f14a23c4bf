package dev.mutarank.streams.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * The record of the rankers topic that describes the bundle that was started last. A sender learns
 * from it what a graph's folder means, and how to read predictions and labels.
 *
 * @param kind the name of the kind
 * @param targets the task, unless that is to give one class
 */
public record ServedNote(int format, String kind, List<TargetTask> targets) {
  public static final String KEY = "served";
  private static final int FORMAT = 1;

  public static byte[] encode(Bundle bundle) {
    return Json.bytes(
        new ServedNote(
            FORMAT,
            bundle.provider().name(),
            bundle.task() instanceof TargetTask task ? List.of(task) : List.of()));
  }

  public static ServedNote decode(byte[] note) {
    try {
      return Json.parse(note, ServedNote.class);
    } catch (IOException e) {
      throw new BadInputException(
          "the pipeline describes its bundle in a form that this release cannot read; send with the release that runs it",
          e);
    }
  }

  /** Empty if no pipeline has written one, or the reader may not read it. */
  public static Optional<ServedNote> read(Deployment deployment) {
    List<byte[]> notes = new ArrayList<>();
    try (TopicReader reader = new TopicReader(deployment, Topic.RANKERS)) {
      reader.catchUp(
          (key, value) -> {
            if (key.equals(KEY) && value != null) {
              notes.add(value);
            }
          });
    } catch (KafkaUnavailableException e) {
      if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .noneMatch(AuthorizationException.class::isInstance)) {
        throw e;
      }
    }
    return notes.stream().reduce((earlier, later) -> later).map(ServedNote::decode);
  }

  public Optional<TargetTask> task() {
    return targets.stream().findFirst();
  }
}
