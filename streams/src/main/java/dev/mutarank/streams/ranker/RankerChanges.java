package dev.mutarank.streams.ranker;

import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.log.internal.LogEvent;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Logs how the ranker in use has changed, from the pointers that it is shown. Not thread-safe. */
final class RankerChanges {
  private final long since;
  private final LogEvent.Sink sink;
  private @Nullable RankerPointer last;
  private int highest;

  /** A version that was made before {@code since} is never news. */
  RankerChanges(long since, LogEvent.Sink sink) {
    this.sink = sink;
    this.since = since;
  }

  /** {@code ranker} gives the record that the pointer names, and is asked only after a change. */
  void see(RankerPointer pointer, Supplier<RankerRecord> ranker) {
    if (pointer.equals(last)) {
      return;
    }
    RankerRecord record = ranker.get();
    String replaced =
        last == null || last.getVersion() == pointer.getVersion()
            ? ""
            : " in place of version " + last.getVersion();
    sink.log(
        eventOf(pointer, record),
        "Ranker version %d (%s) is in use%s, and is %s: %s"
            .formatted(
                pointer.getVersion(),
                record.getMethod(),
                replaced,
                pointer.getPinned() ? "pinned" : "not pinned",
                record.getNote()),
        Map.of(
            "ranker", pointer.getVersion(),
            "method", record.getMethod(),
            "pinned", pointer.getPinned()));
    last = pointer;
    highest = Math.max(highest, pointer.getVersion());
  }

  private LogEvent eventOf(RankerPointer pointer, RankerRecord record) {
    if (last == null) {
      return LogEvent.RANKER_ACTIVE;
    }
    if (pointer.getVersion() < last.getVersion()) {
      return LogEvent.RANKER_ROLLED_BACK;
    }
    if (pointer.getVersion() > highest && record.getCreatedAt() >= since) {
      return record.getFittedUpTo() > 0 ? LogEvent.RANKER_PROMOTED : LogEvent.RANKER_PUBLISHED;
    }
    return pointer.getPinned() ? LogEvent.RANKER_PINNED : LogEvent.RANKER_UNPINNED;
  }
}
