package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.InputEntry;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Walks all entries of a partition a slice at a time, resting between walks. It needs no index, so
 * its memory does not grow with the backlog.
 */
final class Sweep {
  private static final int SLICE = 1_000;
  private static final long SHORTEST_REST_MS = 5_000;
  private static final int REST_PER_WORK = 8;

  private final Entries entries;
  private final Meters meters;
  private @Nullable String next;
  private long startedAt;
  private long restUntil;

  Sweep(Entries entries, Meters meters) {
    this.meters = meters;
    this.entries = entries;
  }

  void step(long now, BiConsumer<String, InputEntry> visitor) {
    if (next == null && now < restUntil) {
      return;
    }
    startedAt = next == null ? now : startedAt;
    BiConsumer<String, InputEntry> visit = visitor.andThen((id, entry) -> meters.meet(entry));
    next =
        entries
            .stored()
            .scan(
                next == null ? "" : next,
                SLICE,
                (id, entry) -> visit.accept(id, entries.current(id, entry)));
    if (next == null) {
      meters.endWalk();
    }
    restUntil = now + Math.max(SHORTEST_REST_MS, REST_PER_WORK * (now - startedAt));
  }
}
