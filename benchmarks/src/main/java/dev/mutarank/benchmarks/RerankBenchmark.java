package dev.mutarank.benchmarks;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Challenge;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rerank",
    description = "Gives 1,000,000 pending rows a new ranker, while 1,000 more arrive each second.")
final class RerankBenchmark implements Callable<Integer> {

  @Mixin private Places places;

  @Option(names = "--pending", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int pending = 1_000_000;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path adult = places.table("adult");
    Path work = Files.createTempDirectory("mutarank-rerank");
    try {
      RowsBenchmark.prepare(
          adult,
          adult.resolve("train.csv.gz"),
          adult.resolve("train-labels.csv"),
          work.resolve("adult.bundle"));
      try (Bundle bundle = Bundle.open(work.resolve("adult.bundle"))) {
        Ranker learned = learned(bundle);
        try (RowStream stream = new RowStream(bundle, adult.resolve("test.csv.gz"), work)) {
          System.err.printf("Filled the queue in %.0f s%n", stream.pass(pending));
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
                  .measure("Topology, worker and trainer", stream, bundle.id(), learned));
          try (Pipeline api = stream.start(EnumSet.of(Role.API))) {
            System.err.printf("The api role holds %,d%n", api.queue().size());
            table.row(new Rerank(pending).measure("With `api` too", stream, bundle.id(), learned));
          }
          places.publish("rerank", table.toString());
        }
      }
    } finally {
      org.apache.kafka.common.utils.Utils.delete(work.toFile());
    }
    return 0;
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
