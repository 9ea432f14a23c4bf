package dev.mutarank.streams.topology;

/**
 * Keeps background work from starving new records. Kafka Streams handles hardly any of those while
 * its punctuators are always due, so the partitions of one thread must rest together.
 */
final class BackgroundThrottle {

  /** Work that is shorter than this needs no rest after it. */
  private static final long LONG_WORK_MS = 20;

  private static final double REST_PER_WORK = 0.4;

  private long restUntil;

  /** Runs the work unless this thread is resting. {@code now} is the time of the tick. */
  void run(long now, Runnable work) {
    long start = System.currentTimeMillis();
    if (Math.max(now, start) >= restUntil) {
      work.run();
      long spent = System.currentTimeMillis() - start;
      restUntil = spent < LONG_WORK_MS ? 0 : start + spent + (long) (REST_PER_WORK * spent);
    }
  }
}
