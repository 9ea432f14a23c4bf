package dev.mutarank.benchmarks;

import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.Backlog;
import java.util.stream.IntStream;
import java.util.List;

import java.io.IOException;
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

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Workload workload = Workload.adult(places, contenders.folder(scratch));
    MarkdownTable table =
        new MarkdownTable("Step", "Times", "Median, s", "p90, s", "Slowest, s");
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
      System.err.printf(
          "%,d records wait%n", path.stream().mapToLong(backlog::lag).sum());
      Backlog.Passage passage = backlog.passage(path);
      while (person.work() && !passage.isThrough()) {
        served.process().checkAlive();
      }
      return person;
    }
  }
}
