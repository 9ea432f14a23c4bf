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
import java.util.stream.IntStream;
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
        "Runs a steady flow through two models with short retention, and watches heap, native memory and disk. 30 minutes.")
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
    Object[] options = {"--max-age", KEPT, "--replay-horizon", KEPT, "--label-horizon", KEPT};
    try (Served served =
            Served.startNamed(
                workload.bundle(), Flow.MODELS, scratch.path("state"), Served.FIXED_HEAP, options);
        Flow first = Flow.of(served.deploymentOf(Flow.MODELS.get(0)), workload);
        Flow second = Flow.of(served.deploymentOf(Flow.MODELS.get(1)), workload)) {
      List<Flow> flows = List.of(first, second);
      shortenRetention(served.deployment());
      long start = System.nanoTime();
      long span = Duration.ofMinutes(minutes).toNanos();
      List<CompletableFuture<Void>> sent =
          flows.stream()
              .map(flow -> flow.pace(PER_SECOND, () -> System.nanoTime() < start + span))
              .toList();
      MarkdownTable table =
          new MarkdownTable(
              "Minute",
              "Inputs",
              "Pending, by model",
              "Live heap, MiB",
              "Native, MiB",
              "Stores on disk, MiB",
              "Broker on disk, MiB");
      for (int sample = 1; sample <= SAMPLES; sample++) {
        TimeUnit.NANOSECONDS.sleep(start + sample * span / SAMPLES - System.nanoTime());
        String[] row = {
          String.valueOf(sample * minutes / SAMPLES),
          "%,d".formatted(Flow.sent(flows)),
          "%,.0f + %,.0f".formatted(pending(served, first), pending(served, second)),
          mebibytes(served.process().liveHeap()),
          mebibytes(served.nativeBytes()),
          mebibytes(served.diskBytes("stores")),
          mebibytes(served.diskBytes("broker"))
        };
        System.out.println(String.join(" | ", row));
        table.row(row);
        served.process().checkNoModelFailed();
      }
      sent.forEach(CompletableFuture::join);
      for (Flow flow : flows) {
        checkKeptUp(served, flow);
      }
      places.publish("soak", table);
    }
  }

  private static double pending(Served served, Flow flow) throws IOException {
    return served.metric("mutarank_queue_depth{model=\"" + flow.name() + "\"");
  }

  private static void checkKeptUp(Served served, Flow flow)
      throws IOException, InterruptedException {
    flow.sender().drain();
    double scored = served.scored(flow.name());
    int sent = flow.sender().sent();
    long sound = IntStream.range(0, sent).filter(i -> !Traffic.isPoisonous(i)).count();
    // A label that comes first keeps its input out of the queue.
    if (scored < sound - flow.traffic().labels().size() || scored > sent) {
      throw new IllegalStateException(
          "%s scored %,.0f of %,d sound inputs".formatted(flow.name(), scored, sound));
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
