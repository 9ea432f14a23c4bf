package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.Items;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.kafka.Deployment;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;

/** One start of one model: its pipeline and connectors. */
public final class ServedModel {
  private static final Duration READY_POLL = Duration.ofMillis(50);
  static final Duration READY_PATIENCE = Duration.ofMinutes(1);

  private final Parts parts;

  /** What connectors work with. */
  public record Parts(
      Bundle bundle,
      Deployment deployment,
      Pipeline pipeline,
      Items items,
      MeterRegistry metrics) {}

  /** Starts whatever else runs beside the pipeline. */
  @FunctionalInterface
  public interface Extras {
    void start(Parts parts);
  }

  /** What it starts goes to {@code owned}, even if it then fails. */
  ServedModel(
      Bundle bundle,
      ModelSettings settings,
      Premises premises,
      MeterRegistry metrics,
      Owned owned,
      Progress progress) {
    Deployment deployment = premises.place(settings.deployment());
    Pipeline pipeline =
        owned.add(
            Pipeline.start(
                deployment, bundle, settings.pipeline(), premises.instance(), metrics, progress));
    pipeline.topics().warnings().forEach(progress::warn);
    pipeline
        .topics()
        .replicationWarning()
        .filter(any -> premises.embeddedBroker().isEmpty())
        .ifPresent(progress::warn);
    Items items = owned.add(new Items(bundle, pipeline, deployment, settings.console()));
    parts = new Parts(bundle, deployment, pipeline, items, metrics);
    settings.extras().start(parts);
  }

  Deployment deployment() {
    return parts.deployment();
  }

  Pipeline pipeline() {
    return parts.pipeline();
  }

  Items items() {
    return parts.items();
  }

  /** Waits, for a while, until it is working. */
  void awaitReady(CompletableFuture<Void> stop, Progress progress) throws InterruptedException {
    long deadline = System.nanoTime() + READY_PATIENCE.toNanos();
    while (!pipeline().isReady() && !pipeline().isStalled() && !stop.isDone()) {
      throwIfFailed();
      if (System.nanoTime() > deadline) {
        progress.note(
            "The topology is still restoring its state or waiting for its group; /ready says when it works");
        return;
      }
      Thread.sleep(READY_POLL.toMillis());
    }
  }

  /** Returns when {@code stop} completes, and throws if the pipeline dies first. */
  void serveUntil(CompletableFuture<Void> stop) throws InterruptedException {
    try {
      CompletableFuture.anyOf(stop, pipeline().failure()).get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
    throwIfFailed();
  }

  private void throwIfFailed() {
    if (pipeline().failure().isDone()) {
      Throwable cause = pipeline().failure().join();
      throw cause instanceof KafkaException
          ? deployment().explain(cause)
          : new IllegalStateException("the pipeline stopped: " + cause, cause);
    }
  }
}
