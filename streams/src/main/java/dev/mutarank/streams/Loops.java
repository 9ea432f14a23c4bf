package dev.mutarank.streams;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** The threads of a pipeline. The first to fail ends it. */
final class Loops implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final List<Thread> threads = new ArrayList<>();
  private final List<AutoCloseable> held = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Throwable> failure;
  private volatile boolean running = true;

  /** One short round of a loop's work. */
  @FunctionalInterface
  interface Step {
    void run() throws InterruptedException;
  }

  Loops(CompletableFuture<Throwable> failure) {
    this.failure = failure;
  }

  /** Closes the resource with this object, unless a loop starts with it or it is released. */
  <T extends AutoCloseable> T hold(T resource) {
    held.add(resource);
    return resource;
  }

  void release(AutoCloseable resource) {
    held.remove(resource);
  }

  /** Repeats {@code step} on a new thread, which closes {@code resource} when it ends. */
  void start(String name, AutoCloseable resource, Step step) {
    release(resource);
    Thread thread =
        new Thread(
            () -> {
              try (resource) {
                while (running) {
                  step.run();
                }
              } catch (Throwable e) {
                if (running) {
                  failure.complete(e);
                }
              }
            },
            "mutarank-" + name);
    threads.add(thread);
    thread.start();
  }

  /** Has each loop end with its round. */
  void stop() {
    running = false;
  }

  /** Lets each loop finish its round, and interrupts those that do not. */
  @Override
  public void close() {
    stop();
    // A loop that starts after the stop only closes its resource.
    held.forEach(resource -> start("close", resource, () -> {}));
    try {
      for (Thread thread : threads) {
        thread.join(GRACE.toMillis());
        thread.interrupt();
        thread.join(GRACE.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
