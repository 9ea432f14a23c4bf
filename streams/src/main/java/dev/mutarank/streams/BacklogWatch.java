package dev.mutarank.streams;

import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.internal.Positions;
import dev.mutarank.streams.log.internal.LogEvent;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows how far the groups have read: publishes the lag, feeds the {@link StallWatch}, and keeps
 * the time before which every task has been read by a worker, and every verdict that came of it by
 * the topology. Deadlines count from there, so lag alone never causes a retry.
 */
final class BacklogWatch implements LongSupplier, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BacklogWatch.class);
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final int QUIET_STEPS_PER_LOOK = 4;
  private static final List<Topic> PUBLISHED =
      List.of(Topic.INPUTS, Topic.LABELS, Topic.DESK, Topic.EVENTS, Topic.TASKS, Topic.VERDICTS);
  private static final List<Topic> TO_A_VERDICT = List.of(Topic.GRAPH, Topic.TASKS, Topic.VERDICTS);

  private final Backlog backlog;
  private final StallWatch stalls;
  private final MeterRegistry metrics;
  private final Map<Topic, AtomicLong> lags = new EnumMap<>(Topic.class);
  private volatile long readUpTo;
  private volatile boolean reachable = true;
  private @Nullable Round round;
  private double inputsAtLastLook = -1;
  private long quietSteps;

  private record Round(long startedAt, Backlog.Passage passage) {}

  BacklogWatch(Deployment deployment, StallWatch stalls, MeterRegistry metrics) {
    this.stalls = stalls;
    this.metrics = metrics;
    backlog = new Backlog(deployment);
    for (Topic topic : PUBLISHED) {
      AtomicLong lag = lags.computeIfAbsent(topic, key -> new AtomicLong());
      Gauge.builder("mutarank.consumer.lag", lag, AtomicLong::get)
          .tag("topic", topic.suffix())
          .register(metrics);
    }
  }

  void step() throws InterruptedException {
    double inputs = count("admitted") + count("scored");
    boolean quiet =
        reachable
            && inputs == inputsAtLastLook
            && lags.values().stream().allMatch(lag -> lag.get() == 0);
    if (!quiet || ++quietSteps % QUIET_STEPS_PER_LOOK == 0) {
      inputsAtLastLook = inputs;
      look();
    }
    Thread.sleep(PAUSE.toMillis());
  }

  private void look() {
    if (round == null) {
      round = new Round(System.currentTimeMillis(), backlog.passage(TO_A_VERDICT));
    }
    try {
      Positions now =
          backlog.look(
              Stream.concat(PUBLISHED.stream(), TO_A_VERDICT.stream()).distinct().toList());
      if (round.passage().isThrough(now)) {
        readUpTo = round.startedAt();
        round = null;
      }
      lags.forEach((topic, lag) -> lag.set(now.lag(topic)));
      stalls.update(
          new StallWatch.Counts(now.behindAt(Topic.TASKS), count("scored"), count("misrouted")),
          System.currentTimeMillis());
      setReachable(true);
    } catch (KafkaUnavailableException e) {
      setReachable(false);
      LOG.info("The lag is unknown, and deadlines are on hold: {}", e.getMessage());
    }
  }

  private void setReachable(boolean now) {
    if (now && !reachable) {
      LogEvent.STALL_ENDED.log("Kafka answers again", Map.of("stall", "kafka"));
    } else if (reachable && !now) {
      LogEvent.STALL_BEGAN.log(
          "Kafka does not answer; work goes on when it does", Map.of("stall", "kafka"));
    }
    reachable = now;
  }

  /** Whether the brokers answered the last time that they were asked. */
  boolean isKafkaReachable() {
    return reachable;
  }

  @Override
  public long getAsLong() {
    return readUpTo;
  }

  private double count(String event) {
    return metrics.counter("mutarank.inputs", "event", event).count();
  }

  @Override
  public void close() {
    backlog.close();
  }
}
