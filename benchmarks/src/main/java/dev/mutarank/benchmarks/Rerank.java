package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.ranker.RankerTopic;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/**
 * One change of ranker under a steady flow of new rows, as a reader of the priority topic sees it.
 */
final class Rerank {
  private static final int PER_SECOND = 1_000;
  private static final Duration LEAD_IN = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String LIVE = "live-";

  private final int pending;
  private final Map<String, Long> sentAt = new ConcurrentHashMap<>();
  private final DoubleArrayList latencies = new DoubleArrayList();
  private final BitSet rescored = new BitSet();
  private int rescoredCount;
  private int version;
  private int sentLive;

  /** The queue holds the ids from 0 up to {@code pending}. */
  Rerank(int pending) {
    this.pending = pending;
  }

  /** Returns a row of the table. */
  String[] measure(String name, RowStream stream, String bundle, Ranker ranker) {
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    try (TopicReader priority = new TopicReader(stream.deployment(), Topic.PRIORITY);
        RankerTopic rankers = new RankerTopic(stream.deployment(), bundle)) {
      priority.skipToEnd();
      long first = System.nanoTime();
      Future<?> sender =
          clock.scheduleAtFixedRate(() -> sendDue(stream, first), 0, 10, TimeUnit.MILLISECONDS);
      while (System.nanoTime() - first < LEAD_IN.toNanos()) {
        priority.poll(this::see);
      }
      latencies.clear();
      long start = System.nanoTime();
      version = rankers.publish(ranker, 0, "benchmark", true);
      readUntil(priority, () -> rescoredCount == pending);
      double seconds = (System.nanoTime() - start) / 1e9;
      sender.cancel(false);
      readUntil(priority, sentAt::isEmpty);
      DescriptiveStatistics waits = new DescriptiveStatistics(latencies.toDoubleArray());
      return new String[] {
        name,
        "%,d".formatted(pending),
        "%.1f".formatted(seconds),
        "%,d".formatted(waits.getN()),
        "%.2f".formatted(waits.getPercentile(50)),
        "%.2f".formatted(waits.getPercentile(99))
      };
    } finally {
      clock.shutdownNow();
    }
  }

  /** Latency counts from when a row was due, so that a stalled sender hides nothing. */
  private void sendDue(RowStream stream, long first) {
    for (long due = first + sentLive * (1_000_000_000L / PER_SECOND);
        due <= System.nanoTime();
        due += 1_000_000_000L / PER_SECOND) {
      sentAt.put(LIVE + stream.sent(), due);
      sentLive++;
      stream.send(LIVE);
    }
  }

  private void readUntil(TopicReader priority, BooleanSupplier done) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("the pipeline stalled");
      }
      priority.poll(this::see);
    }
  }

  private void see(String id, byte @Nullable [] value) {
    if (id.startsWith(LIVE)) {
      Optional.ofNullable(sentAt.remove(id))
          .ifPresent(due -> latencies.add((System.nanoTime() - due) / 1e9));
    } else if (value != null
        && new String(value, UTF_8).contains("\"ranker\":" + version + ",")
        && !rescored.get(Integer.parseInt(id))) {
      rescored.set(Integer.parseInt(id));
      rescoredCount++;
    }
  }
}
