package dev.mutarank.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;

@Command(
    name = "overload",
    description =
        "Sends rows at ten times the rate that the pipeline sustains, and watches its memory and lag. About 5 minutes.")
final class OverloadBenchmark extends Benchmark {
  private static final int BURST = 100_000;
  private static final int SAMPLES = 6;
  private static final Duration EVERY = Duration.ofSeconds(40);

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Workload workload = Workload.adult(places, scratch.folder());
    try (Served served =
            Served.start(
                workload.bundle(),
                scratch.path("state"),
                Served.FIXED_HEAP,
                "--max-pending",
                BURST);
        Sender sender = new Sender(served.deployment(), workload.inputs())) {
      sender.burst(BURST);
      double sustained = sender.burst(BURST);
      long start = System.nanoTime();
      long end = start + SAMPLES * EVERY.toNanos();
      CompletableFuture<Void> sent =
          sender.pace(10 * sustained, () -> System.nanoTime() < end, due -> {});
      MarkdownTable table =
          new MarkdownTable(
              "Seconds",
              "Sent",
              "Scored",
              "`mutarank_consumer_lag`",
              "Live heap, MiB",
              "Native, MiB");
      for (int sample = 0; sample <= SAMPLES; sample++) {
        TimeUnit.NANOSECONDS.sleep(start + sample * EVERY.toNanos() - System.nanoTime());
        table.row(
            String.valueOf(sample * EVERY.toSeconds()),
            "%,d".formatted(sender.sent() - 2 * BURST),
            "%,.0f".formatted(served.metric("mutarank_inputs_total{event=\"scored\"") - 2 * BURST),
            "%,.0f".formatted(served.metric("mutarank_consumer_lag")),
            "%.0f".formatted(served.process().liveHeap() / Memory.MIB),
            "%.0f".formatted(served.nativeBytes() / Memory.MIB));
      }
      sent.join();
      double offered = (sender.sent() - 2.0 * BURST) / (SAMPLES * EVERY.toSeconds());
      places.publish(
          "overload",
          table
              + "\nIt sustains %,.0f rows a second, and was sent %,.0f.\n"
                  .formatted(sustained, offered));
    }
  }
}
