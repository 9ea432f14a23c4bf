package dev.mutarank.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "stream",
    description =
        "Times each kind of input from topic to topic, beside the engine alone and a job that only copies. About 15 minutes.")
final class StreamBenchmark extends Benchmark {
  /** With how many inputs each is timed. */
  enum Sort {
    ROW(180_000),
    NODE(75_000),
    IMAGE(35_000),
    SEQUENCE(30_000),
    TEXT(6_000);

    final int count;

    Sort(int count) {
      this.count = count;
    }

    Workload workload(Places places, Fashion fashion, Path folder)
        throws IOException, InterruptedException {
      return switch (this) {
        case ROW -> Workload.adult(places, folder);
        case NODE -> Workload.nodes(folder);
        case IMAGE -> Workload.fashion(places.fashion().resolve("cnn.onnx"), fashion, folder);
        case SEQUENCE ->
            Workload.fashion(places.fashion().resolve("lstm.safetensors"), fashion, folder);
        case TEXT -> Workload.texts(folder);
      };
    }
  }

  @Spec private CommandSpec spec;

  @Mixin private Fashion fashion;

  @Option(
      names = "--only",
      paramLabel = "KIND",
      description = "Time one of ${COMPLETION-CANDIDATES} in this process, and publish nothing.")
  private @Nullable Sort only;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Keep the bundles here, and use those that it has.")
  private @Nullable Path keep;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A Kafka setting to try.")
  private Map<String, String> settings = new HashMap<>();

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Path folder = keep == null ? scratch.folder() : Files.createDirectories(keep);
    if (only == null) {
      places.publish("stream", eachInItsOwnProcess(folder));
    } else {
      String[] row =
          StreamTrial.measure(
              only.name().toLowerCase(Locale.ROOT),
              only.workload(places, fashion, folder),
              only.count,
              settings);
      Files.write(folder.resolve(only + ".txt"), List.of(row));
      System.out.println(String.join(" | ", row));
    }
  }

  /** So that each has its own peak of memory. */
  private String eachInItsOwnProcess(Path folder) throws IOException, InterruptedException {
    MarkdownTable table = new MarkdownTable(StreamTrial.COLUMNS);
    List<String> given = spec.root().commandLine().getParseResult().originalArgs();
    for (Sort sort : Sort.values()) {
      sort.workload(places, fashion, folder);
      Arguments one = Arguments.of("benchmark").with(given.toArray()).with("--only", sort);
      TimedCommand.runWith(
          sort == Sort.NODE ? "-Xms4g -Xmx4g" : "",
          keep == null ? one.with("--keep", folder) : one);
      table.row(Files.readAllLines(folder.resolve(sort + ".txt")).toArray(String[]::new));
    }
    return table.toString();
  }
}
