package dev.mutarank.benchmarks;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "restart",
    description =
        "Times a worker from its start to its first verdict on a large graph. About 8 minutes.")
final class RestartBenchmark extends Benchmark {
  private static final String MACHINE = "-XX:MaxRAM=16g";
  private static final int WAITING = 20_000;

  @Mixin private Release release;

  @Option(names = "--nodes", paramLabel = "N", description = "The graph's size. Default: 1000000.")
  private int nodes = 1_000_000;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Keep the bundle here, or use the one that it has.")
  private @Nullable Path keep;

  /** Seconds are from the start of the process. */
  private record Start(double first, double last, long peakBytes) {
    String[] row(String build) {
      return new String[] {
        build,
        "%.1f".formatted(first),
        "%.1f".formatted(last),
        "%.1f".formatted(peakBytes / Memory.GIB)
      };
    }
  }

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Path folder = keep == null ? scratch.folder() : Files.createDirectories(keep);
    SkewedGraph graph = new SkewedGraph(folder.resolve("graph-" + nodes), nodes);
    Path bundle = bundle(graph);
    MarkdownTable table =
        new MarkdownTable(
            "On %,d nodes".formatted(nodes),
            "First verdict, s",
            "%,d verdicts, s".formatted(WAITING),
            "Peak, GiB");
    table.row(start(Places.ROOT, bundle, graph).row("This build"));
    if (release.checkout().isPresent()) {
      table.row(start(release.checkout().get(), bundle, graph).row("The first release"));
    }
    places.publish("restart", table);
  }

  /** The release prepares it, so that both can open it. */
  private Path bundle(SkewedGraph graph) throws IOException, InterruptedException {
    Path bundle = Path.of(graph.folder() + ".bundle");
    if (!Files.exists(bundle)) {
      graph.write();
      TimedCommand.runIn(
          release.checkout().orElse(Places.ROOT), MACHINE, graph.prepare().with("--out", bundle));
    }
    return bundle;
  }

  /** A topology writes the tasks and is gone before the worker starts, on an empty disk. */
  private static Start start(Path checkout, Path bundle, SkewedGraph graph)
      throws IOException, InterruptedException {
    try (Scratch own = Scratch.create();
        EmbeddedBroker broker = EmbeddedBroker.start(own.path("broker"), 0)) {
      Deployment deployment = new Deployment(broker.address(), "mutarank", Map.of());
      Arguments run =
          Arguments.of("run", "--bundle", bundle, "--port", 0)
              .with("--bootstrap-servers", broker.address());
      try (Child topology = role(checkout, run, "topology", own)) {
        topology.await("HTTP: ");
        try (Sender sender = new Sender(deployment, graph::unlabeled)) {
          IntStream.range(0, WAITING).forEach(i -> sender.send());
          sender.flush();
        }
        await(deployment, Topic.TASKS, WAITING, topology);
      }
      long start = System.nanoTime();
      try (Child worker = role(checkout, run, "worker", own)) {
        long first = await(deployment, Topic.VERDICTS, 1, worker);
        long last = await(deployment, Topic.VERDICTS, WAITING, worker);
        return new Start((first - start) / 1e9, (last - start) / 1e9, Memory.peak(worker.pid()));
      }
    }
  }

  private static Child role(Path checkout, Arguments run, String role, Scratch scratch)
      throws IOException {
    return new Child(
        run.with("--roles", role, "--state-dir", scratch.path(role)).commandIn(checkout),
        MACHINE,
        scratch.path(role + ".log"));
  }

  /** The time at which the topic has records of so many inputs. */
  private static long await(Deployment deployment, Topic topic, int count, Child writer)
      throws IOException {
    Set<String> ids = new HashSet<>();
    try (TopicReader reader = new TopicReader(deployment, topic)) {
      while (ids.size() < count) {
        writer.checkAlive();
        reader.poll((id, value) -> ids.add(id));
      }
      return System.nanoTime();
    }
  }
}
