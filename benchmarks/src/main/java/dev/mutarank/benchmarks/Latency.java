package dev.mutarank.benchmarks;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * The seconds from when each input was due, so that a stalled sender hides nothing, to its record
 * on the priority topic.
 */
final class Latency {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Map<String, Long> dueAt = new ConcurrentHashMap<>();
  private final DescriptiveStatistics seconds = new DescriptiveStatistics();

  static DescriptiveStatistics during(
      Duration span, Deployment deployment, Sender sender, double perSecond) {
    long end = System.nanoTime() + span.toNanos();
    return of(deployment, sender, perSecond, () -> System.nanoTime() > end, (id, value) -> {});
  }

  /**
   * Sends at that rate until {@code done}, while this thread hands every other priority record to
   * {@code others}.
   */
  static DescriptiveStatistics of(
      Deployment deployment,
      Sender sender,
      double perSecond,
      BooleanSupplier done,
      TopicReader.Listener others) {
    Latency latency = new Latency();
    try (TopicReader priority = new TopicReader(deployment, Topic.PRIORITY)) {
      priority.skipToEnd();
      AtomicBoolean sending = new AtomicBoolean(true);
      CompletableFuture<Void> sent =
          sender.pace(perSecond, sending::get, due -> latency.dueAt.put(sender.nextId(), due));
      try {
        latency.readUntil(priority, others, done);
      } finally {
        sending.set(false);
      }
      sent.join();
      latency.readUntil(priority, others, latency.dueAt::isEmpty);
    }
    return latency.seconds;
  }

  private void readUntil(TopicReader priority, TopicReader.Listener others, BooleanSupplier done) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("the pipeline stalled");
      }
      priority.poll(
          (id, value) ->
              Optional.ofNullable(dueAt.remove(id))
                  .ifPresentOrElse(
                      due -> seconds.addValue((System.nanoTime() - due) / 1e9),
                      () -> others.record(id, value)));
    }
  }
}
