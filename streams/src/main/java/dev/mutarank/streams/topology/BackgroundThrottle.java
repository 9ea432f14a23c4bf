package dev.mutarank.streams.topology;

/**
 * Keeps background work from starving new records. Kafka Streams handles hardly any of those while
 * its punctuators are always due, so the partitions of one thread must rest together.
 */
final class BackgroundThrottle {
  private static final ThreadLocal<BackgroundThrottle> OF_THREAD =
      ThreadLocal.withInitial(BackgroundThrottle::new);

  /** Less than this is no burden, and waits for nothing. */
  private static final long LONG_WORK_MS = 20;

  private static final double REST_PER_WORK = 0.4;

  private long restUntil;

  private BackgroundThrottle() {}

  /** Runs the work unless this thread is resting. {@code now} is the time of the tick. */
  static void run(long now, Runnable work) {
    BackgroundThrottle thread = OF_THREAD.get();
    long start = System.currentTimeMillis();
    if (Math.max(now, start) >= thread.restUntil) {
      work.run();
      long spent = System.currentTimeMillis() - start;
      thread.restUntil = spent < LONG_WORK_MS ? 0 : start + spent + (long) (REST_PER_WORK * spent);
    }
  }
}
