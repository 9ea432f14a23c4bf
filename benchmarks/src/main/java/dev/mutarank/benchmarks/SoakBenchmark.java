package dev.mutarank.benchmarks;

import dev.mutarank.streams.kafka.Deployment;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description =
        "Runs a steady flow with short retention, and watches heap, native memory and disk. 30 minutes.")
final class SoakBenchmark extends Benchmark {
  private static final int SAMPLES = 10;
  private static final int PER_SECOND = 2_000;
  private static final String KEPT = "2m";

  private static final Map<String, String> SHORT_RETENTION =
      Map.of(
          TopicConfig.RETENTION_MS_CONFIG, "120000",
          TopicConfig.SEGMENT_MS_CONFIG, "30000",
          TopicConfig.DELETE_RETENTION_MS_CONFIG, "30000",
          TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, "30000",
          TopicConfig.FILE_DELETE_DELAY_MS_CONFIG, "1000");

  @Option(names = "--minutes", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int minutes = 30;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Workload workload = Workload.sample(scratch.folder());
    Traffic traffic = new Traffic(workload);
    Object[] options = {"--max-age", KEPT, "--replay-horizon", KEPT, "--label-horizon", KEPT};
    try (Served served =
            Served.start(workload.bundle(), scratch.path("state"), Served.FIXED_HEAP, options);
        Sender sender = new Sender(served.deployment(), traffic::input)) {
      shortenRetention(served.deployment());
      long start = System.nanoTime();
      long span = Duration.ofMinutes(minutes).toNanos();
      CompletableFuture<Void> sent =
          sender.pace(
              PER_SECOND, () -> System.nanoTime() < start + span, due -> traffic.label(sender));
      MarkdownTable table =
          new MarkdownTable(
              "Minute",
              "Inputs",
              "Pending",
              "Live heap, MiB",
              "Native, MiB",
              "Stores on disk, MiB",
              "Broker on disk, MiB");
      for (int sample = 1; sample <= SAMPLES; sample++) {
        TimeUnit.NANOSECONDS.sleep(start + sample * span / SAMPLES - System.nanoTime());
        String[] row = {
          String.valueOf(sample * minutes / SAMPLES),
          "%,d".formatted(sender.sent()),
          "%,.0f".formatted(served.metric("mutarank_queue_depth")),
          mebibytes(served.process().liveHeap()),
          mebibytes(served.nativeBytes()),
          mebibytes(served.diskBytes("stores")),
          mebibytes(served.diskBytes("broker"))
        };
        System.out.println(String.join(" | ", row));
        table.row(row);
      }
      sent.join();
      places.publish("soak", table);
    }
  }

  private static String mebibytes(long bytes) {
    return "%.0f".formatted(bytes / Memory.MIB);
  }

  private static void shortenRetention(Deployment deployment) {
    List<AlterConfigOp> changes =
        SHORT_RETENTION.entrySet().stream()
            .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
            .toList();
    try (Admin admin = deployment.admin()) {
      Map<ConfigResource, Collection<AlterConfigOp>> byTopic = new HashMap<>();
      deployment
          .await(admin.listTopics().names())
          .forEach(
              name -> byTopic.put(new ConfigResource(ConfigResource.Type.TOPIC, name), changes));
      deployment.await(admin.incrementalAlterConfigs(byTopic).all());
    }
  }
}
