package dev.mutarank.engine;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * Runs independent jobs side by side. PyTorch's sparse product uses one core, so one job leaves the
 * rest idle.
 */
public final class Parallel {
  /** Each job holds its own tensors, so more at once would mostly cost memory. */
  private static final int MOST_THREADS = 4;

  private Parallel() {}

  /** The results in the jobs' order. No job is still running when this returns or throws. */
  public static <T, R> List<R> map(List<T> jobs, Function<T, R> work) {
    if (jobs.size() < 2) {
      return jobs.stream().map(work).toList();
    }
    ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()));
    List<CompletableFuture<R>> results =
        jobs.stream()
            .map(job -> CompletableFuture.supplyAsync(() -> work.apply(job), threads))
            .toList();
    try {
      CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)).join();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      threads.shutdown();
    }
  }
}
