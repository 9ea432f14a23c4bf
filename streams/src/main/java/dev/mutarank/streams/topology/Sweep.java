package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.InputEntry;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Walks all entries of a partition a slice at a time, resting between walks. It needs no index, so
 * its memory does not grow with the backlog.
 */
final class Sweep {
  private static final int SLICE = 1_000;
  private static final long SHORTEST_REST_MS = 5_000;
  private static final int REST_PER_WORK = 8;
  private static final double TOLERATED_OVERDUE = 0.25;

  /** A longer gap between two slices is a stall, such as a rebalance, and earns no rest. */
  private static final long LONGEST_STEP_MS = 1_000;

  private final Entries entries;
  private final Meters meters;
  private @Nullable String next;
  private long lastSliceAt;
  private long walked;
  private long lastRest;
  private long restUntil;
  private long seen;
  private long overdue;

  Sweep(Entries entries, Meters meters) {
    this.meters = meters;
    this.entries = entries;
  }

  /** The visitor says whether an entry was past its time. */
  void step(long now, BiPredicate<String, InputEntry> visitor) {
    if (next == null) {
      if (now < restUntil) {
        return;
      }
      walked = 0;
      seen = 0;
      overdue = 0;
    } else {
      walked += Math.min(now - lastSliceAt, LONGEST_STEP_MS);
    }
    lastSliceAt = now;
    BiConsumer<String, InputEntry> visit =
        (id, stored) -> {
          InputEntry entry = entries.current(id, stored);
          seen++;
          overdue += visitor.test(id, entry) ? 1 : 0;
          meters.countIfWaiting(entry);
        };
    next = entries.stored().scan(next == null ? "" : next, SLICE, visit);
    if (next == null) {
      meters.endWalk();
      lastRest = rest(lastRest, walked, overdue / (double) Math.max(1, seen));
      restUntil = now + lastRest;
    }
  }

  boolean isWalking() {
    return next != null;
  }

  /**
   * The milliseconds until the next walk. A long walk earns a long rest, unless too much would be
   * overdue by then: that would make the next walk longer still, and the store grow without end.
   */
  static long rest(long lastRest, long walk, double overdueShare) {
    double inTime =
        overdueShare == 0
            ? Double.POSITIVE_INFINITY
            : (lastRest + walk) * TOLERATED_OVERDUE / overdueShare - walk;
    return (long) Math.max(SHORTEST_REST_MS, Math.min(REST_PER_WORK * (double) walk, inTime));
  }
}
