package dev.mutarank.benchmarks;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicSetup;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;

/** What the two halves of the pipeline can do alone, in inputs a second on all cores. */
final class Baselines {
  private static final int ROUNDS = 3;
  private static final Duration PAUSE = Duration.ofMillis(20);

  private Baselines() {}

  /** Decodes, mutates, scores and explains, on one thread per core. The best round counts. */
  static double engine(Bundle bundle, Workload workload, int first, int perRound) {
    int threads = Runtime.getRuntime().availableProcessors();
    Scorer scorer = bundle.ranker().load(bundle.featurizer());
    Reasons reasons = new Reasons(bundle.featurizer().layout());
    Predicate<Features> explained =
        one -> !reasons.line(one, (float) scorer.score(one)).reason().isEmpty();
    try (Compute compute = new Compute("cpu")) {
      List<Kind<?>> kinds =
          Stream.<Kind<?>>generate(() -> bundle.kind(compute)).limit(threads).toList();
      double best = 0;
      for (int round = 0; round < ROUNDS; round++) {
        List<List<Input>> shares =
            Batches.of(
                IntStream.range(first + round * perRound, first + (round + 1) * perRound)
                    .mapToObj(workload.inputs())
                    .toList(),
                (perRound + threads - 1) / threads);
        long start = System.nanoTime();
        long lines =
            IntStream.range(0, shares.size())
                .parallel()
                .mapToLong(
                    i ->
                        bundle.features(kinds.get(i), shares.get(i), Progress.SILENT).stream()
                            .filter(explained)
                            .count())
                .sum();
        best = Math.max(best, lines * 1e9 / (System.nanoTime() - start));
      }
      return best;
    }
  }

  /**
   * A Kafka Streams job with the topology's own settings that copies inputs to another topic, fed
   * as the pipeline is. The best round counts.
   */
  static double copy(Deployment deployment, Properties settings, Workload workload, int perRound)
      throws InterruptedException {
    TopicSetup.ensure(deployment, QueueSettings.DEFAULTS.partitions());
    // Kafka's own default for exactly-once. The topology times its commits itself.
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 100);
    StreamsBuilder job = new StreamsBuilder();
    job.stream(
            deployment.topic(Topic.INPUTS), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .to(deployment.topic(Topic.FEATURES));
    List<Input> pool = IntStream.range(0, 10_000).mapToObj(workload.inputs()).toList();
    try (KafkaStreams streams = new KafkaStreams(job.build(), settings);
        Sender sender = new Sender(deployment, i -> pool.get(i % pool.size()));
        Backlog backlog = new Backlog(deployment)) {
      streams.start();
      double best = 0;
      // Its rounds are short, and the first few are spent compiling.
      for (int round = 0; round < 3 * ROUNDS; round++) {
        long start = System.nanoTime();
        IntStream.range(0, perRound).forEach(i -> sender.send());
        sender.flush();
        for (Backlog.Passage passage = backlog.passage(List.of(Topic.INPUTS));
            !passage.isThrough(); ) {
          Thread.sleep(PAUSE.toMillis());
        }
        best = Math.max(best, perRound * 1e9 / (System.nanoTime() - start));
      }
      return best;
    }
  }
}
