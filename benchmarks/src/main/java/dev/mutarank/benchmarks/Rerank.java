package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.ranker.RankerTopic;
import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/**
 * One change of ranker under a steady flow of new rows, as a reader of the priority topic sees it.
 */
final class Rerank {
  private static final int PER_SECOND = 1_000;
  private static final Duration LEAD_IN = Duration.ofSeconds(5);

  private final int pending;
  private final BitSet rescored = new BitSet();
  private int rescoredCount;
  private String mark = "";
  private long lastAt;

  /** The queue holds the ids from 0 up to {@code pending}. */
  Rerank(int pending) {
    this.pending = pending;
  }

  /** Returns a row of the table. */
  String[] measure(
      String name, Deployment deployment, Sender sender, RankerTopic rankers, Ranker ranker) {
    Latency.during(LEAD_IN, deployment, sender, PER_SECOND);
    AtomicLong start = new AtomicLong();
    BooleanSupplier done =
        () -> {
          if (start.compareAndSet(0, System.nanoTime())) {
            mark = "\"ranker\":" + rankers.publish(ranker, 0, "benchmark", true) + ",";
          }
          return rescoredCount == pending;
        };
    DescriptiveStatistics waits = Latency.of(deployment, sender, PER_SECOND, done, this::see);
    return new String[] {
      name,
      "%,d".formatted(pending),
      "%.1f".formatted((lastAt - start.get()) / 1e9),
      "%,d".formatted(waits.getN()),
      "%.2f".formatted(waits.getPercentile(50)),
      "%.2f".formatted(waits.getPercentile(99))
    };
  }

  private void see(String id, byte @Nullable [] value) {
    int number = Integer.parseInt(id);
    if (number < pending
        && value != null
        && !rescored.get(number)
        && new String(value, UTF_8).contains(mark)) {
      rescored.set(number);
      rescoredCount++;
      lastAt = System.nanoTime();
    }
  }
}
