package dev.mutarank.benchmarks;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Challenge;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.ranker.RankerTopic;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rerank",
    description = "Gives 1,000,000 pending rows a new ranker, while 1,000 more arrive each second.")
final class RerankBenchmark extends Benchmark {
  @Option(names = "--pending", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int pending = 1_000_000;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    try (EmbeddedBroker broker = EmbeddedBroker.start(scratch.path("broker"), 0)) {
      Workload workload = Workload.adult(places, scratch.folder());
      Deployment deployment = new Deployment(broker.address(), "rows", Map.of());
      try (Bundle bundle = Bundle.open(workload.bundle());
          LocalStream roles = new LocalStream(deployment, bundle, scratch.folder())) {
        roles.start(Role.TOPOLOGY, Role.WORKER, Role.TRAINER);
        places.publish("rerank", measure(deployment, bundle, workload, roles));
      }
    }
  }

  private String measure(Deployment deployment, Bundle bundle, Workload workload, LocalStream roles)
      throws InterruptedException {
    Ranker learned = learned(bundle);
    try (Sender sender = new Sender(deployment, workload.inputs());
        RankerTopic rankers = new RankerTopic(deployment, bundle.id())) {
      System.err.printf("Filled the queue at %,.0f rows a second%n", sender.burst(pending));
      MarkdownTable table =
          new MarkdownTable(
              "Roles",
              "Pending",
              "Seconds to re-rank",
              "New rows meanwhile",
              "Their p50, s",
              "Their p99, s");
      table.row(
          new Rerank(pending)
              .measure("Topology, worker and trainer", deployment, sender, rankers, learned));
      System.err.printf("The api role holds %,d%n", roles.start(Role.API).queue().size());
      table.row(
          new Rerank(pending).measure("With `api` too", deployment, sender, rankers, learned));
      roles.check();
      return table.toString();
    }
  }

  /** A ranker of the size that the trainer promotes. */
  private static Ranker learned(Bundle bundle) {
    List<Labeled> rows = bundle.reference();
    List<Challenge.Live> labels =
        IntStream.range(0, rows.size())
            .mapToObj(i -> new Challenge.Live(rows.get(i), i + 1))
            .toList();
    return Challenge.hold(
            new Challenge.Champion(bundle.ranker().load(bundle.featurizer()), 0),
            bundle.featurizer(),
            List.of(),
            labels)
        .orElseThrow()
        .challenger();
  }
}
