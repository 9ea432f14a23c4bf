package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A topology of one thread on a real broker, which fails in the middle of a transaction. */
@Tag("slow")
class LostTransactionTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A thread that is replaced still ends with its exception. */
  private static final ConditionFactory WAIT =
      await().atMost(PATIENCE).dontCatchUncaughtExceptions();

  private static final Set<String> FAILING = Set.of("mutarank.graph.updates", "mutarank.labels");

  private final Queue<RuntimeException> faults = new ConcurrentLinkedQueue<>();

  /** An update is counted after it was sent on, and a label after it was stored. */
  private final SimpleMeterRegistry failing =
      new SimpleMeterRegistry() {
        @Override
        public Counter counter(String name, String... tags) {
          if (FAILING.contains(name) && !faults.isEmpty()) {
            throw faults.remove();
          }
          return super.counter(name, tags);
        }
      };

  @Test
  void itsWorkIsDoneAgainOnceAndOnlyAnotherFailureOfKafkaEndsThePipeline(@TempDir Path folder)
      throws Exception {
    Path file = SampleGraph.write(folder.resolve("sample")).prepare(0);
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
        Bundle bundle = Bundle.open(file)) {
      Deployment deployment =
          new Deployment(
              broker.address(),
              KafkaOptions.DEFAULT_PREFIX,
              Map.of("num.stream.threads", "1", "main.consumer.session.timeout.ms", "10000"));
      try (Pipeline pipeline = start(deployment, bundle, folder);
          Backlog backlog = new Backlog(deployment)) {
        WAIT.until(pipeline::isReady);

        faults.add(new InvalidTxnStateException("lost"));
        addEdge(deployment);
        awaitRecovery(pipeline);
        assertThat(backlog.awaitGraph(PATIENCE)).isTrue();
        assertThat(someKeys(deployment, Topic.GRAPH_LOG)).hasSize(1);

        faults.add(new InvalidTxnStateException("lost"));
        String labeled = SampleGraph.id(SampleGraph.LABELED);
        write(deployment, Topic.LABELS, labeled, "{\"label\":\"ant\"}");
        awaitRecovery(pipeline);
        WAIT.until(backlog.passage(List.of(Topic.DESK))::isThrough);
        assertThat(someKeys(deployment, Topic.FEEDBACK)).containsExactly(labeled);
        assertThat(failing.counter("mutarank.transactions.lost").count()).isEqualTo(2);

        faults.add(new IllegalStateException("a bug"));
        addEdge(deployment);
        WAIT.until(backlog::hasDeadLetters);
        assertThat(pipeline.failure()).isNotDone();

        faults.add(new KafkaException("the brokers refuse"));
        addEdge(deployment);
        WAIT.until(pipeline.failure()::isDone);
        assertThat(pipeline.failure().join()).hasRootCauseMessage("the brokers refuse");
      }
    }
  }

  /** The new thread gets its partitions only once the dead one's session has run out. */
  private void awaitRecovery(Pipeline pipeline) {
    WAIT.until(faults::isEmpty);
    WAIT.during(Duration.ofSeconds(2)).until(() -> !pipeline.isReady());
    WAIT.until(pipeline::isReady);
  }

  private static List<String> someKeys(Deployment deployment, Topic topic) {
    return WAIT.until(() -> Server.keys(deployment, topic), keys -> !keys.isEmpty());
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
    write(deployment, Topic.GRAPH, "edge", update);
  }

  private static void write(Deployment deployment, Topic topic, String key, String json) {
    try (TopicWriter writer = new TopicWriter(deployment)) {
      writer.write(topic, key, json.getBytes(UTF_8));
      writer.flush();
    }
  }
}
