package dev.mutarank.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The roles from topic to topic with their broker in this process, and rows to send it. */
final class RowStream implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private final List<ObjectNode> rows = new ArrayList<>();
  private final EmbeddedBroker broker;
  private final Deployment deployment;
  private final Pipeline pipeline;
  private final TopicWriter writer;
  private final Bundle bundle;
  private final Path folder;
  private long sent;

  RowStream(Bundle bundle, Path table, Path folder) {
    this.bundle = bundle;
    this.folder = folder;
    TableFiles.Table file = TableFiles.AS_THEY_ARE.open(table, List.of());
    file.forEach((id, row) -> rows.add(file.fields(row)));
    broker = EmbeddedBroker.start(folder.resolve("broker"), 0);
    deployment = new Deployment(broker.address(), "rows", Map.of());
    pipeline = start(EnumSet.of(Role.TOPOLOGY, Role.WORKER, Role.TRAINER));
    writer = new TopicWriter(deployment);
  }

  /** Starts more roles in this process. */
  Pipeline start(Set<Role> roles) {
    QueueSettings usual = QueueSettings.DEFAULTS;
    QueueSettings queue =
        new QueueSettings(
            usual.partitions(),
            1,
            2 * usual.maxPending(),
            usual.maxAge(),
            usual.replayHorizon(),
            usual.labelHorizon());
    return Pipeline.start(
        deployment,
        bundle,
        new PipelineSettings(roles, "cpu", Optional.empty(), PipelineSettings.PROMOTE_EVERY, queue),
        new Instance("rows", folder.resolve("state")),
        new SimpleMeterRegistry(),
        Progress.SILENT);
  }

  long sent() {
    return sent;
  }

  Deployment deployment() {
    return deployment;
  }

  /** Sends the next row as plain JSON, under the id {@code prefix} and its number. */
  void send(String prefix) {
    ObjectNode row = rows.get((int) (sent % rows.size()));
    // Adult's census weight tells the table's repeats apart, so that they do not collapse.
    row.put("fnlwgt", 20_000 + 7_000 * (sent / rows.size()));
    writer.write(Topic.INPUTS, prefix + sent++, Json.bytes(row));
  }

  /**
   * Sends rows as fast as it can, and returns the seconds until the last is in the priority topic.
   */
  double pass(int count) throws InterruptedException {
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      send("");
    }
    drain();
    return (System.nanoTime() - start) / 1e9;
  }

  void drain() throws InterruptedException {
    writer.flush();
    try (Backlog backlog = new Backlog(deployment)) {
      if (!backlog.awaitDrained(PATIENCE)
          || backlog.hasDeadLetters()
          || pipeline.failure().isDone()) {
        throw new IllegalStateException(
            "the pipeline stalled or lost rows", pipeline.failure().getNow(null));
      }
    }
  }

  @Override
  public void close() {
    try (broker;
        pipeline) {
      writer.close();
    }
  }
}
