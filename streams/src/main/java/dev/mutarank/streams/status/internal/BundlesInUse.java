package dev.mutarank.streams.status.internal;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Tells from the topics' last records which bundle is served, and whether a worker has another. */
record BundlesInUse(Peek peek, long now) {
  /** Enough to get past the marks that transactions leave at a topic's end. */
  private static final int TAIL = 16;

  private static final Duration LATELY = Duration.ofMinutes(10);

  /**
   * The bundle of the last task, or of a topology that started since. One of the first release
   * leaves no note when it starts, so without either it is the bundle whose ranker came last.
   */
  Optional<String> served() {
    NavigableMap<Long, String> started = new TreeMap<>();
    NavigableMap<Long, String> ranked = new TreeMap<>();
    peek.readLast(
        Topic.RANKERS,
        Long.MAX_VALUE,
        record -> {
          String key = String.valueOf(record.key());
          String bundle = key.substring(0, Math.max(0, key.indexOf('/')));
          if (!bundle.isEmpty()) {
            (key.equals(BundleNotes.taskKey(bundle)) ? started : ranked)
                .put(record.timestamp(), bundle);
          }
        });
    tail(Topic.TASKS, AvroCodec.TASK::decode)
        .forEach((time, task) -> started.put(time, task.getBundle()));
    return Optional.ofNullable((started.isEmpty() ? ranked : started).lastEntry())
        .map(Map.Entry::getValue);
  }

  /** What a worker with another bundle said, if that is the last that any worker has said. */
  Optional<String> foreignWorker() {
    return Optional.ofNullable(tail(Topic.VERDICTS, AvroCodec.VERDICT::decode).lastEntry())
        .filter(last -> now - last.getKey() < LATELY.toMillis())
        .map(last -> last.getValue().getFailure())
        .filter(failure -> failure.getKind() == FailureKind.OTHER_BUNDLE)
        .map(Failure::getDetail);
  }

  /** The last readable records of a topic, by their time. */
  private <T> NavigableMap<Long, T> tail(Topic topic, Function<byte[], T> decode) {
    NavigableMap<Long, T> records = new TreeMap<>();
    peek.readLast(
        topic,
        TAIL,
        record -> {
          try {
            records.put(record.timestamp(), decode.apply(record.value()));
          } catch (BadRecordException e) {
            // The pipeline reports it, and the records before it tell as much.
          }
        });
    return records;
  }
}
