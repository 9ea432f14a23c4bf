package dev.mutarank.streams.topology;

import java.util.List;

/** Whether a stream thread has had work lately, so that its next ticks should be on time. */
final class Alertness {
  /** This outlasts the wait for the commit of that work. */
  private static final long AFTER_WORK_MS = CommitSchedule.LONGEST_GAP_MS + 200;

  /** This outlasts the wait for the next tick. */
  private static final long AFTER_A_STEP_MS = 200;

  private long until;
  private boolean inTransaction;
  private Object heard = List.of();

  /** Notes that records have come. */
  void keepUp(long now) {
    until = Math.max(until, now + AFTER_WORK_MS);
  }

  /** Treats news that differs from the last as work. */
  void hear(Object news, long now) {
    if (!news.equals(heard)) {
      heard = news;
      keepUp(now);
    }
  }

  /** Notes that a walk has more steps to take. */
  void goOn(long now) {
    until = Math.max(until, now + AFTER_A_STEP_MS);
  }

  /** A transaction that stayed open during a doze would hold up readers, and then time out. */
  void setInTransaction(boolean open) {
    inTransaction = open;
  }

  boolean isAlert(long now) {
    return inTransaction || now < until;
  }
}
