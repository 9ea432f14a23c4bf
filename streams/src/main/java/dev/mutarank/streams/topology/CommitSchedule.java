package dev.mutarank.streams.topology;

import org.jspecify.annotations.Nullable;

/**
 * Decides when one stream thread commits, which it does for all its partitions at once.
 *
 * <p>An input waits for three commits, so they should be frequent. But the thread stands still
 * during each, so they come less often while the brokers are slow or inputs wait anyway.
 */
final class CommitSchedule {
  /** Kafka Streams commits by itself after this long. */
  static final int LONGEST_GAP_MS = 1_000;

  /** This is just under the processor's tick, so that the next tick may commit. */
  private static final long SHORTEST_GAP_MS = 40;

  private static final long GAP_FOR_LABELS_MS = 250;

  /** A later commit adds at most this share to the wait of an input. */
  private static final double GAP_PER_WAIT = 0.125;

  /** The partition that asked for a commit. By its next tick, the commit is done. */
  private @Nullable Object requester;

  private long requestedAt;
  private long doneAt;
  private long gapForBrokers;
  private long gapForEvents;
  private long gapForVerdicts;
  private long gapForPeople = LONGEST_GAP_MS;

  /** Notes that an input waited this long on the events topic. */
  void eventTook(long millis) {
    gapForEvents = gapAfter(millis);
  }

  /** Notes that a verdict came this long after its task. */
  void verdictTook(long millis) {
    gapForVerdicts = gapAfter(millis);
  }

  /** Lets the next commit ignore the backlog, because a person waits for it. */
  void hurry() {
    gapForPeople = 0;
  }

  /** Brings the next commit forward for a label. Labels may come in floods, so less than that. */
  void hurryALittle() {
    gapForPeople = Math.min(gapForPeople, GAP_FOR_LABELS_MS);
  }

  /** The thread has dozed since it last committed, which says nothing of the brokers' speed. */
  void dozed() {
    requester = null;
    gapForBrokers = 0;
  }

  /** Whether this partition, whose tick ran from {@code start} to {@code end}, asks for one. */
  boolean isDue(Object partition, long start, long end) {
    if (partition.equals(requester)) {
      requester = null;
      doneAt = start;
      gapForBrokers = doneAt - requestedAt - SHORTEST_GAP_MS;
    }
    long forBacklog = Math.min(gapForPeople, Math.max(gapForEvents, gapForVerdicts));
    long gap = Math.max(SHORTEST_GAP_MS, Math.max(gapForBrokers, forBacklog));
    if (requester != null || end - doneAt < Math.min(gap, LONGEST_GAP_MS)) {
      return false;
    }
    requester = partition;
    requestedAt = end;
    gapForPeople = LONGEST_GAP_MS;
    gapForEvents /= 2;
    gapForVerdicts /= 2;
    return true;
  }

  private static long gapAfter(long wait) {
    return Math.min(LONGEST_GAP_MS, (long) (GAP_PER_WAIT * wait));
  }

  /** Forgets the request of a partition that has moved elsewhere. */
  void leave(Object partition) {
    if (partition.equals(requester)) {
      requester = null;
    }
  }
}
