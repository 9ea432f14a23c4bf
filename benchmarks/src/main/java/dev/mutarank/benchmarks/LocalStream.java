package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;

/** Roles that run in this process. */
final class LocalStream implements AutoCloseable {
  private final Deque<Pipeline> pipelines = new ArrayDeque<>();
  private final Deployment deployment;
  private final Bundle bundle;
  private final Path folder;

  LocalStream(Deployment deployment, Bundle bundle, Path folder) {
    this.deployment = deployment;
    this.bundle = bundle;
    this.folder = folder;
  }

  /** Starts more roles, with room in the queue for whatever is sent. */
  Pipeline start(Role... roles) {
    QueueSettings usual = QueueSettings.DEFAULTS;
    QueueSettings queue =
        new QueueSettings(
            usual.partitions(),
            1,
            2 * usual.maxPending(),
            usual.maxAge(),
            usual.replayHorizon(),
            usual.labelHorizon());
    String name = deployment.prefix() + "-" + pipelines.size();
    pipelines.push(
        Pipeline.start(
            deployment,
            bundle,
            new PipelineSettings(
                Set.of(roles), "cpu", Optional.empty(), PipelineSettings.PROMOTE_EVERY, queue),
            new Instance(name, folder.resolve(name)),
            new SimpleMeterRegistry(),
            Progress.SILENT));
    return pipelines.element();
  }

  /** A figure counts only if every input was scored. */
  void check() {
    pipelines.stream()
        .filter(pipeline -> pipeline.failure().isDone())
        .findAny()
        .ifPresent(
            failed -> {
              throw new IllegalStateException("a role died", failed.failure().join());
            });
    try (Backlog backlog = new Backlog(deployment)) {
      if (backlog.hasDeadLetters()) {
        throw new IllegalStateException("some inputs went to the dead letters");
      }
    }
  }

  @Override
  public void close() {
    pipelines.forEach(Pipeline::close);
  }
}
