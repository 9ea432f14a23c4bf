package dev.mutarank.streams.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.engine.task.internal.Task;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the rankers topic says of each bundle besides its rankers: its task and its slices, as JSON.
 * Not thread-safe.
 */
public final class BundleNotes {
  private static final Logger LOG = LoggerFactory.getLogger(BundleNotes.class);
  private static final String TASK = "/task";
  private static final String SLICES = "/slices";
  private static final int FORMAT = 1;

  private final Map<String, Task> tasks = new HashMap<>();
  private final Map<String, SliceCatalog> catalogs = new HashMap<>();

  private record ClassNote(int format, Classification classification) {}

  private record TargetNote(int format, TargetTask targets) {}

  public static String taskKey(String bundle) {
    return bundle + TASK;
  }

  public static String slicesKey(String bundle) {
    return bundle + SLICES;
  }

  public static byte[] encode(Task task) {
    return Json.bytes(
        task instanceof Classification classes
            ? new ClassNote(FORMAT, classes)
            : new TargetNote(FORMAT, (TargetTask) task));
  }

  private static Task decode(byte[] note) throws IOException {
    return Json.parse(note, JsonNode.class).has("targets")
        ? Json.parse(note, TargetNote.class).targets()
        : Json.parse(note, ClassNote.class).classification();
  }

  /**
   * Takes a record of the topic, and says whether it was a note. One that cannot be read is
   * reported and changes nothing.
   */
  public boolean read(String key, byte @Nullable [] value) {
    try {
      if (value != null && key.endsWith(TASK)) {
        tasks.put(key, decode(value));
      } else if (value != null && key.endsWith(SLICES)) {
        catalogs.put(key, Json.parse(value, SliceCatalog.class));
      } else {
        return false;
      }
    } catch (IOException e) {
      LOG.warn(
          "Skipped the ranker record {}, which is no note of this release",
          BadInputException.quote(key));
    }
    return true;
  }

  public Task task(String bundle) {
    return tasks.getOrDefault(taskKey(bundle), Classification.UNKNOWN);
  }

  public Optional<SliceCatalog> catalog(String bundle) {
    return Optional.ofNullable(catalogs.get(slicesKey(bundle)));
  }
}
