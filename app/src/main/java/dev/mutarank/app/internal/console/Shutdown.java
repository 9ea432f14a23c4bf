package dev.mutarank.app.internal.console;

import dev.mutarank.engine.Progress;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Holds the JVM open on Ctrl-C or SIGTERM until the command has closed what it opened. */
public final class Shutdown implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(45);

  private final CompletableFuture<Void> requested = new CompletableFuture<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook = new Thread(this::awaitClose, "mutarank-shutdown");

  public Shutdown() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  public CompletableFuture<Void> requested() {
    return requested;
  }

  /** Passes progress on, but ends the work that reports it once a stop is requested. */
  public Progress interrupting(Progress progress) {
    return new Progress() {
      @Override
      public void advance(String task, long done, long total) {
        if (requested.isDone()) {
          throw new CancellationException("stopped");
        }
        progress.advance(task, done, total);
      }

      @Override
      public void note(String message) {
        progress.note(message);
      }

      @Override
      public void warn(String message) {
        progress.warn(message);
      }
    };
  }

  private void awaitClose() {
    requested.complete(null);
    try {
      if (!closed.await(GRACE.toSeconds(), TimeUnit.SECONDS)) {
        LoggerFactory.getLogger(Shutdown.class).warn("stopping without a clean close");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.countDown();
    if (!requested.isDone()) {
      Runtime.getRuntime().removeShutdownHook(hook);
    }
  }
}
