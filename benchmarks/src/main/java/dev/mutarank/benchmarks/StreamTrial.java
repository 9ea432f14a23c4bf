package dev.mutarank.benchmarks;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.topology.RankingTopology;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** One kind of input from topic to topic, beside its two baselines on the same broker. */
final class StreamTrial {
  static final String[] COLUMNS = {
    "Input",
    "Engine alone",
    "Copy alone",
    "h",
    "Limit",
    "Topic to topic",
    "Of the limit",
    "p50, s",
    "p99, s",
    "Peak, GiB"
  };

  private static final int ROUNDS = 3;
  private static final Duration LEAD_IN = Duration.ofSeconds(3);
  private static final Duration AT_HALF_LOAD = Duration.ofSeconds(10);
  private static final long COPIED_BYTES = 100L << 20;
  private static final int MOST_COPIED = 300_000;

  private StreamTrial() {}

  private record Figures(
      double perSecond, double writes, DescriptiveStatistics latency, long peakBytes) {}

  /**
   * {@code count} inputs make a round, of which the first warms up and the best counts. Returns a
   * row under {@link #COLUMNS}.
   */
  static String[] measure(String name, Workload workload, int count, Map<String, String> settings)
      throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create();
        EmbeddedBroker broker = EmbeddedBroker.start(scratch.path("broker"), 0);
        Bundle bundle = Bundle.open(workload.bundle())) {
      Deployment streaming = new Deployment(broker.address(), "stream", settings);
      Figures stream = stream(streaming, bundle, workload, count, scratch);
      Deployment copying = new Deployment(broker.address(), "copy", settings);
      Properties config =
          RankingTopology.config(copying, new Instance("copy", scratch.path("copy")));
      long copied =
          Math.min(MOST_COPIED, COPIED_BYTES / workload.inputs().apply(0).data().length());
      double copy = Baselines.copy(copying, config, workload, (int) copied);
      // The encoder remembers the texts that it has met, and a graph has no more nodes to give.
      double engine =
          Baselines.engine(bundle, workload, name.equals("text") ? 10 * count : 0, count / 4);
      double limit = 1 / (1 / engine + stream.writes() / copy);
      return "%s|%,.0f|%,.0f|%.1f|%,.0f|%,.0f|%.0f%%|%.2f|%.2f|%.1f"
          .formatted(
              name,
              engine,
              copy,
              stream.writes(),
              limit,
              stream.perSecond(),
              100 * stream.perSecond() / limit,
              stream.latency().getPercentile(50),
              stream.latency().getPercentile(99),
              stream.peakBytes() / Memory.GIB)
          .split("\\|", -1);
    }
  }

  private static Figures stream(
      Deployment deployment, Bundle bundle, Workload workload, int count, Scratch scratch)
      throws InterruptedException {
    try (LocalStream roles = new LocalStream(deployment, bundle, scratch.folder())) {
      roles.start(Role.TOPOLOGY, Role.TRAINER);
      IntStream.range(0, Runtime.getRuntime().availableProcessors())
          .forEach(core -> roles.start(Role.WORKER));
      try (Sender sender = new Sender(deployment, workload.inputs())) {
        sender.burst(count);
        try (Writes writes = new Writes(deployment)) {
          double perSecond = 0;
          for (int round = 0; round < ROUNDS; round++) {
            perSecond = Math.max(perSecond, sender.burst(count));
          }
          Latency.during(LEAD_IN, deployment, sender, perSecond / 2);
          DescriptiveStatistics latency =
              Latency.during(AT_HALF_LOAD, deployment, sender, perSecond / 2);
          roles.check();
          long peak = Memory.peak(ProcessHandle.current().pid());
          return new Figures(
              perSecond, (double) writes.count() / (sender.sent() - count), latency, peak);
        }
      }
    }
  }
}
