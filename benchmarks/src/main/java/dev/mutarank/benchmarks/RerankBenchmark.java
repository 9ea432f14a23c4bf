package dev.mutarank.benchmarks;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.rank.internal.LiveLabel;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.ranker.RankerTopic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rerank",
    description = "Gives 1,000,000 pending rows a new ranker, while 1,000 more arrive each second.")
final class RerankBenchmark extends Benchmark {
  private static final double MISTAKES = 0.4;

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
    Ranker learned = learned(bundle, workload);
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

  /**
   * Live mutants as large as the trainer's get: they learn from 20,000 labels with mistakes at
   * random.
   */
  private static Ranker learned(Bundle bundle, Workload workload) {
    List<LiveLabel> labels = new ArrayList<>();
    List<String> classes = bundle.featurizer().layout().classes();
    SplittableRandom random = Seeds.stream(0, "labels");
    try (Compute compute = new Compute("cpu")) {
      List<Input> inputs =
          IntStream.range(0, Learner.MOST_LABELS).mapToObj(workload.inputs()).toList();
      for (Judgement judgement : Judgement.of(bundle.kind(compute), inputs, Shard.ALL)) {
        Judgement.Judged judged = (Judgement.Judged) judgement;
        Features input =
            bundle
                .featurizer()
                .of("", judged.outcomes())
                .with(
                    judged.vector(),
                    (double) (System.currentTimeMillis() - 20L * (inputs.size() - labels.size())));
        labels.add(
            LiveLabel.fromQueue(
                input,
                classes.get(random.nextDouble() < MISTAKES ? input.rival() : input.answer())));
      }
    }
    return bundle.learner().hold(labels).winner().orElseThrow();
  }
}
