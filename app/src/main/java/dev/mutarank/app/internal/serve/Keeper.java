package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.HttpApi;
import dev.mutarank.app.http.internal.ModelSlot;
import dev.mutarank.app.http.internal.ModelState;
import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.log.internal.LogEvent;
import dev.mutarank.streams.log.internal.ModelScope;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Keeps one named model running on a thread of its own, and starts it again when it fails. */
final class Keeper {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  /** A model that served this long had recovered. */
  private static final Duration RECOVERY = Duration.ofMinutes(10);

  private final ModelSettings settings;
  private final Premises premises;
  private final ModelSlot slot;
  private final Progress progress;
  private final boolean restarts;
  private final Thread thread;
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private final CompletableFuture<Void> tried = new CompletableFuture<>();
  private final CompletableFuture<Throwable> firstFailure = new CompletableFuture<>();
  private Duration pause = Duration.ZERO;

  Keeper(ModelSettings settings, Premises premises, boolean restarts, Progress progress) {
    String name = settings.deployment().prefix();
    this.settings = settings;
    this.premises = premises;
    this.restarts = restarts;
    this.progress = new ModelProgress(name, progress);
    slot = new ModelSlot(name);
    thread = new Thread(this::keep, "mutarank-keep-" + name);
  }

  ModelSlot slot() {
    return slot;
  }

  /** Completes when its first start has worked, failed or used up its time. */
  CompletableFuture<Void> tried() {
    return tried;
  }

  CompletableFuture<Throwable> firstFailure() {
    return firstFailure;
  }

  void start() {
    thread.start();
    // A start that hangs must not keep the other models out of service.
    CompletableFuture.delayedExecutor(2 * ServedModel.READY_PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .execute(this::settle);
  }

  void askToStop() {
    stop.complete(null);
  }

  void awaitStop() throws InterruptedException {
    thread.join();
  }

  static Duration nextPause(Duration last, Duration served) {
    return last.isZero() || served.compareTo(RECOVERY) >= 0
        ? FIRST_PAUSE
        : Collections.min(List.of(last.multipliedBy(2), LONGEST_PAUSE));
  }

  private void keep() {
    ModelScope.enter(slot.name());
    while (!stop.isDone()) {
      serveOnce();
      if (!restarts) {
        return;
      }
      stop.copy().completeOnTimeout(null, pause.toMillis(), TimeUnit.MILLISECONDS).join();
    }
  }

  /** A failure is told before the parts close, which can take a while. */
  private void serveOnce() {
    long start = System.nanoTime();
    Owned owned = new Owned();
    try {
      PrometheusMeterRegistry metrics = slot.newMetrics();
      Bundle bundle = owned.add(settings.bundle().get());
      ServedModel model = new ServedModel(bundle, settings, premises, metrics, owned, progress);
      Routes routes = owned.add(HttpApi.routes(model.pipeline(), model.items(), settings.kserve()));
      slot.enter(new ModelState.Serving(model.pipeline(), routes, metrics));
      model.awaitReady(stop, progress);
      if (firstFailure.isDone() && !stop.isDone()) {
        LogEvent.MODEL_RESTARTED.log("The model serves again");
      }
      settle();
      model.serveUntil(stop);
    } catch (Exception | Error e) {
      pause = nextPause(pause, Duration.ofNanos(System.nanoTime() - start));
      fail(e);
    } finally {
      owned.close();
    }
  }

  private void fail(Throwable failure) {
    String cause = Terminal.printable(causeOf(failure));
    slot.enter(new ModelState.Failed(cause));
    if (restarts && !stop.isDone()) {
      LogEvent.MODEL_FAILED.log(
          "The model failed, and is started again in %d s: %s".formatted(pause.toSeconds(), cause),
          Map.of("pauseSeconds", pause.toSeconds()));
    }
    firstFailure.complete(failure);
    settle();
  }

  private void settle() {
    slot.settle();
    tried.complete(null);
  }

  private static String causeOf(Throwable failure) {
    if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
      return "out of memory; lower --max-pending, or allow more with JAVA_OPTS=-Xmx8g";
    }
    boolean explains =
        failure instanceof BadInputException
            || failure instanceof KafkaUnavailableException
            || failure instanceof ModelUnavailableException
            || failure instanceof IllegalStateException;
    return explains && failure.getMessage() != null ? failure.getMessage() : failure.toString();
  }
}
