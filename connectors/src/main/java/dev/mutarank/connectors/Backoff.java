package dev.mutarank.connectors;

import dev.mutarank.streams.kafka.KafkaUnavailableException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Spaces out tries while a peer fails, and says so once per cause. Not thread-safe. */
public final class Backoff {
  private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);
  private static final long SHORTEST_MS = 250;
  private static final long LONGEST_MS = 8_000;

  private final String what;
  private final Counter failures;
  private long pause;
  private String cause = "";

  public Backoff(String what, MeterRegistry metrics) {
    this.what = what;
    failures = metrics.counter("mutarank.connector.failures", "connector", what);
  }

  /** Runs the work, and says whether it got through. If not, it has paused. */
  public boolean attempt(Runnable work) {
    try {
      work.run();
      pause = 0;
      cause = "";
      return true;
    } catch (PeerException | KafkaUnavailableException e) {
      failures.increment();
      if (!cause.equals(e.getMessage())) {
        cause = String.valueOf(e.getMessage());
        LOG.warn("The {} connector keeps its work and tries again: {}", what, cause);
      }
      pause = Math.min(LONGEST_MS, Math.max(SHORTEST_MS, 2 * pause));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
      return false;
    }
  }
}
