package dev.mutarank.benchmarks;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "scale",
    description =
        "Prepares and serves generated graphs of 100,000 and 1,000,000 nodes. About 12 minutes.")
final class ScaleBenchmark extends Benchmark {
  private static final String MACHINE = "-XX:MaxRAM=16g";

  @Option(
      names = "--nodes",
      paramLabel = "N",
      split = ",",
      description = "The graphs' sizes. Default: 100000,1000000.")
  private List<Integer> sizes = List.of(100_000, 1_000_000);

  private record Answer(boolean wrong, double score, double doubt) {}

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Map<String, List<String>> lines = new LinkedHashMap<>();
    BiConsumer<String, String> cell =
        (name, value) -> {
          System.out.println(name + ": " + value);
          lines.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
        };
    for (int nodes : sizes) {
      try (Scratch own = new Scratch(Files.createDirectory(scratch.path("nodes-" + nodes)))) {
        SkewedGraph graph = new SkewedGraph(own.path("graph"), nodes);
        cell.accept("Edges", "%,d".formatted((long) nodes * SkewedGraph.EDGES_PER_NODE));
        cell.accept("Largest degree", "%,d".formatted(graph.write()));
        prepare(graph, own, cell);
        serve(graph, own, cell);
      }
    }
    MarkdownTable table = new MarkdownTable("Nodes", sizes.stream().map("%,d"::formatted).toList());
    lines.forEach(table::row);
    places.publish("scale", table);
  }

  private static void prepare(SkewedGraph graph, Scratch scratch, BiConsumer<String, String> cell)
      throws IOException, InterruptedException {
    Arguments command = graph.prepare().with("--out", scratch.path("bundle"));
    try (Child dry = Child.mutarank(MACHINE, scratch.path("dry.log"), command.with("--dry-run"))) {
      cell.accept("`prepare --dry-run` says", dry.await("should take (.*) of memory").group(1));
    }
    TimedCommand prepare = TimedCommand.runWith(MACHINE, command);
    cell.accept(
        "`prepare` takes",
        "%.0f s and %.1f GiB".formatted(prepare.seconds(), prepare.peakBytes() / Memory.GIB));
    cell.accept("`prepare`, µs a node", "%.0f".formatted(1e6 * prepare.seconds() / graph.nodes()));
  }

  private static void serve(SkewedGraph graph, Scratch scratch, BiConsumer<String, String> cell)
      throws IOException, InterruptedException {
    try (Served served = Served.start(scratch.path("bundle"), scratch.path("state"), MACHINE);
        Sender sender = new Sender(served.deployment(), graph::unlabeled)) {
      double perSecond = sender.burst(graph.unlabeledCount());
      cell.accept(
          "`run` scores all unlabeled nodes in",
          "%.0f s and %.1f GiB"
              .formatted(
                  graph.unlabeledCount() / perSecond,
                  Memory.peak(served.process().pid()) / Memory.GIB));
      cell.accept("`run`, µs a node", "%.0f".formatted(1e6 / perSecond));
      List<Answer> answers = answers(served.deployment());
      cell.accept("Nodes in the queue", "%,d".formatted(answers.size()));
      cell.accept(
          "APFD, against confidence",
          "%.3f, %.3f".formatted(apfd(answers, Answer::score), apfd(answers, Answer::doubt)));
    }
  }

  private static List<Answer> answers(Deployment deployment) {
    Map<String, Double> doubts = new HashMap<>();
    Map<String, Answer> answers = new HashMap<>();
    try (TopicReader features = new TopicReader(deployment, Topic.FEATURES);
        TopicReader priority = new TopicReader(deployment, Topic.PRIORITY)) {
      features.catchUp(
          (id, value) -> doubts.put(id, Wire.toFeatures(AvroCodec.FEATURES.decode(value)).doubt()));
      priority.catchUp(
          (id, value) ->
              answers.compute(
                  id, (key, old) -> value == null ? null : answer(Priority.decode(value), doubts)));
    }
    return List.copyOf(answers.values());
  }

  private static Answer answer(Priority item, Map<String, Double> doubts) {
    return new Answer(
        !item.predicted().equals(SkewedGraph.label(Integer.parseInt(item.id()))),
        item.score(),
        Objects.requireNonNull(doubts.get(item.id())));
  }

  private static double apfd(List<Answer> answers, ToDoubleFunction<Answer> score) {
    List<Answer> order =
        answers.stream().sorted(Comparator.comparingDouble(score).reversed()).toList();
    double meanPlace =
        IntStream.range(0, order.size()).filter(i -> order.get(i).wrong()).average().orElseThrow();
    return 1 - (meanPlace + 0.5) / order.size();
  }
}
