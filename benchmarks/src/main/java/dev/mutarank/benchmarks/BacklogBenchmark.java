package dev.mutarank.benchmarks;

import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backlog",
    description =
        "Times claims, labels and undos behind 1,000,000 rows, until those are scored. About 3 minutes.")
final class BacklogBenchmark extends Benchmark {
  private static final int WARM_UP = 20_000;

  @Mixin private Contenders contenders;

  @Option(names = "--inputs", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int inputs = 1_000_000;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Stop after this long, even if rows are left. Default: ${DEFAULT-VALUE}.")
  private int seconds = 300;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Workload workload = Workload.adult(places, contenders.folder(scratch));
    MarkdownTable table = new MarkdownTable("Step", "Times", "Median, s", "p90, s", "Slowest, s");
    contenders
        .onRelease(workload, served -> measure(served, workload, false))
        .ifPresent(person -> person.addTo(table, "The release: "));
    contenders.onThis(workload, served -> measure(served, workload, true)).addTo(table, "");
    if (contenders.hasRelease()) {
      places.publish("backlog", table);
    } else {
      System.out.println(table);
    }
  }

  /** It ends when the backlog is gone, or with the first step that takes too long. */
  private Person measure(Served served, Workload workload, boolean hasConsole)
      throws IOException, InterruptedException {
    try (Sender sender = new Sender(served.deployment(), workload.inputs());
        Backlog backlog = new Backlog(served.deployment());
        Person person = new Person(served, hasConsole)) {
      sender.burst(WARM_UP);
      person.work();
      person.forgetTimes();
      IntStream.range(0, inputs).forEach(any -> sender.send());
      sender.flush();
      List<Topic> path = List.of(Topic.INPUTS, Topic.EVENTS, Topic.TASKS, Topic.VERDICTS);
      showLags(backlog, path);
      Backlog.Passage passage = backlog.passage(path);
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
      while (person.work() && !passage.isThrough() && System.nanoTime() < deadline) {
        served.process().checkAlive();
      }
      showLags(backlog, path);
      return person;
    }
  }

  private static void showLags(Backlog backlog, List<Topic> path) {
    System.err.println(
        path.stream()
            .map(topic -> "%,d in %s".formatted(backlog.lag(topic), topic.suffix()))
            .collect(Collectors.joining(", ", "Waiting: ", "")));
  }
}
