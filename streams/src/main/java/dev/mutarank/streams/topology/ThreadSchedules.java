package dev.mutarank.streams.topology;

import java.util.HashMap;
import java.util.Map;

/** The timing state of one built topology, which the processors of each stream thread share. */
final class ThreadSchedules {
  private final Map<Thread, Schedule> byThread = new HashMap<>();

  /** One stream thread's state. No other thread may use it. */
  record Schedule(CommitSchedule commits, BackgroundThrottle background, Alertness alertness) {}

  /**
   * A processor asks in {@code init}, since Kafka Streams may construct it on another thread. The
   * replacement of a dead thread starts afresh, and the dead one's state is dropped.
   */
  synchronized Schedule ofCurrentThread() {
    byThread.keySet().removeIf(thread -> !thread.isAlive());
    return byThread.computeIfAbsent(
        Thread.currentThread(),
        thread -> new Schedule(new CommitSchedule(), new BackgroundThrottle(), new Alertness()));
  }
}
