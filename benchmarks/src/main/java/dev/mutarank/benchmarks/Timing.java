package dev.mutarank.benchmarks;

/** Times work by the wall clock. */
final class Timing {
  private Timing() {}

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
