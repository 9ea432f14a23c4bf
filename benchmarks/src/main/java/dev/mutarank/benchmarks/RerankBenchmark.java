package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Challenge;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.ranker.RankerTopic;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rerank",
    description = "Gives 1,000,000 pending rows a new ranker, while 1,000 more arrive each second.")
final class RerankBenchmark implements Callable<Integer> {
  private static final int PER_SECOND = 1_000;
  private static final Duration LEAD_IN = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String LIVE = "live-";

  @Mixin private Places places;

  @Option(names = "--pending", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int pending = 1_000_000;

  private final Map<String, Long> sentAt = new ConcurrentHashMap<>();
  private final DoubleArrayList latencies = new DoubleArrayList();
  private final BitSet rescored = new BitSet();
  private int rescoredCount;
  private int version;
  private int sentLive;

  @Override
  public Integer call() throws Exception {
    Path adult = places.table("adult");
    Path work = Files.createTempDirectory("mutarank-rerank");
    try {
      RowsBenchmark.prepare(
          adult,
          adult.resolve("train.csv.gz"),
          adult.resolve("train-labels.csv"),
          work.resolve("adult.bundle"));
      try (Bundle bundle = Bundle.open(work.resolve("adult.bundle"))) {
        Ranker learned = learned(bundle);
        try (RowStream stream = new RowStream(bundle, adult.resolve("test.csv.gz"), work)) {
          System.err.printf("Filled the queue in %.0f s%n", stream.pass(pending));
          places.publish("rerank", measure(stream, bundle.id(), learned));
        }
      }
    } finally {
      org.apache.kafka.common.utils.Utils.delete(work.toFile());
    }
    return 0;
  }

  /** A ranker of the size that the trainer promotes. */
  private static Ranker learned(Bundle bundle) {
    List<Labeled> rows = bundle.reference();
    List<Challenge.Live> labels =
        IntStream.range(0, rows.size())
            .mapToObj(i -> new Challenge.Live(rows.get(i), i + 1))
            .toList();
    return Challenge.hold(
            new Challenge.Champion(bundle.ranker().load(bundle.featurizer()), 0),
            bundle.featurizer(),
            List.of(),
            labels)
        .orElseThrow()
        .challenger();
  }

  private String measure(RowStream stream, String bundle, Ranker ranker) throws Exception {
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
      MarkdownTable table =
          new MarkdownTable(
              "Pending",
              "Heap limit, GiB",
              "Seconds to re-rank",
              "New inputs meanwhile",
              "Their p50, s",
              "Their p99, s");
      table.row(
          "%,d".formatted(pending),
          "%.1f"
              .formatted(
                  java.lang.management.ManagementFactory.getPlatformMXBean(
                              com.sun.management.HotSpotDiagnosticMXBean.class)
                          .getVMOption("MaxHeapSize")
                          .getValue()
                          .transform(Double::parseDouble)
                      / (1 << 30)),
          "%.1f".formatted(seconds),
          "%,d".formatted(waits.getN()),
          "%.2f".formatted(waits.getPercentile(50)),
          "%.2f".formatted(waits.getPercentile(99)));
      return table.toString();
    } finally {
      clock.shutdownNow();
    }
  }

  /** Latency counts from when a row was due, so that a stalled sender hides nothing. */
  private void sendDue(RowStream stream, long first) {
    for (long due = first + sentLive * (1_000_000_000L / PER_SECOND);
        due <= System.nanoTime();
        due += 1_000_000_000L / PER_SECOND) {
      sentAt.put(LIVE + (pending + sentLive++), due);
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
