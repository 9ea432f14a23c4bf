package dev.mutarank.streams;

import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the time before which every task has been read by a worker, and every verdict that came of
 * it by the topology. Deadlines count from there, so lag alone never causes a retry.
 */
final class DeadlineWatch implements LongSupplier, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DeadlineWatch.class);
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Backlog backlog;
  private volatile long readUpTo;
  private volatile boolean reachable = true;
  private @Nullable Round round;

  private record Round(long startedAt, Backlog.Passage passage) {}

  DeadlineWatch(Deployment deployment) {
    backlog = new Backlog(deployment);
  }

  void step() throws InterruptedException {
    if (round == null) {
      round =
          new Round(
              System.currentTimeMillis(),
              backlog.passage(List.of(Topic.GRAPH, Topic.TASKS, Topic.VERDICTS)));
    }
    try {
      if (round.passage().isThrough()) {
        readUpTo = round.startedAt();
        round = null;
      }
      reachable = true;
    } catch (KafkaUnavailableException e) {
      reachable = false;
      LOG.info("Deadlines are on hold: {}", e.getMessage());
    }
    Thread.sleep(PAUSE.toMillis());
  }

  /** Whether the brokers answered the last time that they were asked. */
  boolean isKafkaReachable() {
    return reachable;
  }

  @Override
  public long getAsLong() {
    return readUpTo;
  }

  @Override
  public void close() {
    backlog.close();
  }
}
