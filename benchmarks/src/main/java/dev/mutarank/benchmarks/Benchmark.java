package dev.mutarank.benchmarks;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that measures something, and publishes its figures through {@link #places}. */
abstract class Benchmark implements Callable<Integer> {
  @Mixin Places places;

  /** Takes the measurements. The scratch folder is deleted afterwards. */
  abstract void run(Scratch scratch) throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create()) {
      run(scratch);
    }
    return 0;
  }
}
