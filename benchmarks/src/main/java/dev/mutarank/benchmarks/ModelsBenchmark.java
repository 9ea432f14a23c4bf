package dev.mutarank.benchmarks;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "models",
    description =
        "Serves ten small table models from one process, and measures its memory, its idle CPU, and one model's latency while another is flooded. About 5 minutes.")
final class ModelsBenchmark extends Benchmark {
  private static final List<String> NAMES =
      IntStream.rangeClosed(1, 10).mapToObj(i -> "model-" + i).toList();
  private static final int INPUTS = 1_000;
  private static final int LABELS = 100;
  private static final int QUIET_PER_SECOND = 20;
  private static final int FLOOD_PER_SECOND = 30_000;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  @Mixin private Release release;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description =
          "The time to settle, and to be watched; each latency takes half. Default: ${DEFAULT-VALUE}.")
  private int seconds = 60;

  /** What a process costs once its work is done. */
  private record Rest(
      int models, double startSeconds, long resident, double cores, int topics, int partitions) {
    List<String> cells() {
      return List.of(
          String.valueOf(models),
          "%.0f".formatted(startSeconds),
          "%,.0f".formatted(resident / Memory.MIB),
          "%.3f".formatted(cores),
          String.valueOf(topics),
          String.valueOf(partitions));
    }
  }

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Workload workload = Workload.sample(scratch.folder());
    MarkdownTable table =
        new MarkdownTable(
            "One process",
            List.of(
                "Models",
                "Seconds to start",
                "Resident, MiB",
                "Idle cores",
                "Topics",
                "Partitions"));
    Rest now;
    String flood;
    long start = System.nanoTime();
    try (Served served = Served.startNamed(workload.bundle(), NAMES, scratch.path("state"), "")) {
      now = rest(served, NAMES.stream().map(served::deploymentOf).toList(), workload, start);
      table.row("Now", now.cells());
      flood = flood(served, workload);
      served.process().checkNoModelFailed();
    }
    String ratio = "";
    if (release.checkout().isPresent()) {
      Rest before = restOfRelease(release.checkout().get(), workload, scratch);
      table.row("34bc462", before.cells());
      ratio = ratio(now, before);
    }
    places.publish("models", table + "\n" + ratio + flood);
  }

  private Rest restOfRelease(Path checkout, Workload workload, Scratch scratch)
      throws IOException, InterruptedException {
    Path bundle = workload.bundleOf(checkout);
    long start = System.nanoTime();
    try (Served served = Served.startIn(checkout, bundle, scratch.path("released"), "")) {
      return rest(served, List.of(served.deployment()), workload, start);
    }
  }

  private static String ratio(Rest now, Rest before) {
    double processes = now.models;
    return "Against ten processes of the release, that is %.2f of the memory, %.2f of the idle CPU and %.2f of the partitions.\n"
        .formatted(
            now.resident / (processes * before.resident),
            now.cores / (processes * before.cores),
            now.partitions / (processes * before.partitions));
  }

  private Rest rest(Served served, List<Deployment> models, Workload workload, long start)
      throws IOException, InterruptedException {
    double startSeconds = (System.nanoTime() - start) / 1e9;
    work(served, models, workload);
    TimeUnit.SECONDS.sleep(seconds);
    Duration used = served.process().cpuTime();
    long from = System.nanoTime();
    TimeUnit.SECONDS.sleep(seconds);
    double cores =
        (double) served.process().cpuTime().minus(used).toNanos() / (System.nanoTime() - from);
    long resident = Memory.resident(served.process().pid());
    Collection<TopicDescription> topics = topics(served.deployment());
    int partitions = topics.stream().mapToInt(topic -> topic.partitions().size()).sum();
    return new Rest(models.size(), startSeconds, resident, cores, topics.size(), partitions);
  }

  private static void work(Served served, List<Deployment> models, Workload workload)
      throws IOException, InterruptedException {
    for (Deployment model : models) {
      try (Sender sender = new Sender(model, workload.inputs())) {
        IntStream.range(0, INPUTS).forEach(i -> sender.send());
        sender.flush();
      }
    }
    awaitCount(served, "mutarank_inputs_total{event=\"scored\"", INPUTS * models.size());
    for (Deployment model : models) {
      try (Sender sender = new Sender(model, workload.inputs())) {
        for (int i = 0; i < LABELS; i++) {
          String label = "{\"label\":\"" + workload.truth().apply(i) + "\"}";
          sender.write(Topic.LABELS, String.valueOf(i), label);
        }
        sender.flush();
      }
    }
    awaitCount(served, "mutarank_labels_total{event=\"new\"", LABELS * models.size());
  }

  private static void awaitCount(Served served, String metric, int count)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (served.metric(metric) < count) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException(metric + " did not reach " + count);
      }
      Thread.sleep(500);
    }
  }

  private static Collection<TopicDescription> topics(Deployment cluster) {
    try (Admin admin = cluster.admin()) {
      Set<String> names = cluster.await(admin.listTopics().names());
      return cluster.await(admin.describeTopics(names).allTopicNames()).values();
    }
  }

  private String flood(Served served, Workload workload) throws IOException {
    Duration span = Duration.ofSeconds(seconds).dividedBy(2);
    Deployment quiet = served.deploymentOf(NAMES.get(0));
    IntFunction<Input> fresh = i -> workload.inputs().apply(INPUTS + i);
    try (Sender few = new Sender(quiet, fresh);
        Sender many = new Sender(served.deploymentOf(NAMES.get(1)), fresh)) {
      DescriptiveStatistics calm = Latency.during(span, quiet, few, QUIET_PER_SECOND);
      long end = System.nanoTime() + span.toNanos();
      CompletableFuture<Void> sent =
          many.pace(FLOOD_PER_SECOND, () -> System.nanoTime() < end, due -> {});
      DescriptiveStatistics flooded = Latency.during(span, quiet, few, QUIET_PER_SECOND);
      sent.join();
      return
"""
At %d rows a second, one model's inputs reach its queue in %.2f s (median) and %.2f s (p99).
While another is sent %,d rows a second, of which it scores %,.0f, they take %.2f s and %.2f s, and the process peaks at %,.0f MiB.
"""
          .formatted(
              QUIET_PER_SECOND,
              calm.getPercentile(50),
              calm.getPercentile(99),
              1_000L * many.sent() / span.toMillis(),
              (served.scored(NAMES.get(1)) - INPUTS)
                  * 1e9
                  / (System.nanoTime() - end + span.toNanos()),
              flooded.getPercentile(50),
              flooded.getPercentile(99),
              Memory.peak(served.process().pid()) / Memory.MIB);
    }
  }
}
