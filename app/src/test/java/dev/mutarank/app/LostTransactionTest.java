package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A topology of one thread on a real broker, which fails in the middle of a transaction. */
@Tag("slow")
class LostTransactionTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Queue<RuntimeException> faults = new ConcurrentLinkedQueue<>();

  /** Counting a graph update is the one call that a test can make fail on that thread. */
  private final SimpleMeterRegistry failing =
      new SimpleMeterRegistry() {
        @Override
        public Counter counter(String name, String... tags) {
          if (name.equals("mutarank.graph.updates") && !faults.isEmpty()) {
            throw faults.remove();
          }
          return super.counter(name, tags);
        }
      };

  @Test
  void itsWorkIsDoneAgainOnceButAnotherFailureEndsThePipeline(@TempDir Path folder)
      throws Exception {
    Path file = SampleGraph.write(folder.resolve("sample")).prepare(0);
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
        Bundle bundle = Bundle.open(file)) {
      Deployment deployment =
          new Deployment(
              broker.address(),
              Service.DEFAULT_PREFIX,
              Map.of("num.stream.threads", "1", "main.consumer.session.timeout.ms", "6000"));
      try (Pipeline pipeline = start(deployment, bundle, folder)) {
        await().atMost(PATIENCE).until(pipeline::isReady);

        faults.add(new InvalidTxnStateException("lost"));
        addEdge(deployment);
        await().atMost(PATIENCE).until(() -> !Server.keys(deployment, Topic.GRAPH_LOG).isEmpty());
        assertThat(faults).isEmpty();
        assertThat(Server.keys(deployment, Topic.GRAPH_LOG)).doesNotHaveDuplicates();
        await().atMost(PATIENCE).until(pipeline::isReady);

        faults.add(new IllegalStateException("a bug"));
        addEdge(deployment);
        await().atMost(PATIENCE).until(pipeline.failure()::isDone);
        assertThat(pipeline.failure().join()).hasRootCauseMessage("a bug");
      }
    }
  }

  private Pipeline start(Deployment deployment, Bundle bundle, Path folder) {
    return Pipeline.start(
        deployment,
        bundle,
        new PipelineSettings(
            Set.of(Role.TOPOLOGY),
            "cpu",
            Optional.empty(),
            PipelineSettings.PROMOTE_EVERY,
            QueueSettings.DEFAULTS),
        new Instance("one", folder.resolve("state")),
        failing,
        Progress.SILENT);
  }

  private static void addEdge(Deployment deployment) {
    String update =
        "{\"source\":\"%s\",\"target\":\"%s\"}".formatted(SampleGraph.id(0), SampleGraph.id(1));
    try (TopicWriter writer = new TopicWriter(deployment)) {
      writer.write(Topic.GRAPH, "edge", update.getBytes(UTF_8));
      writer.flush();
    }
  }
}
