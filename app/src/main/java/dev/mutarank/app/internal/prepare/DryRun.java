package dev.mutarank.app.internal.prepare;

import dev.mutarank.app.internal.console.ScratchFolder;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.kind.Trained;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;

/**
 * Estimates what {@code prepare} takes, by running it on ever larger parts of the data and
 * following the trend.
 */
final class DryRun {
  private static final Duration LONG_ENOUGH = Duration.ofSeconds(6);
  private static final int GROWTH = 3;
  private static final double GIB = 1 << 30;

  /** The JVM and the native libraries, before any data. */
  private static final long BASE_BYTES = 700L << 20;

  /** Garbage and short-lived copies, for each byte that stays. */
  private static final double HEAP_PER_LIVE_BYTE = 3;

  private DryRun() {}

  /** {@code heapBytes} is part of {@code bytes}. */
  record Forecast(double seconds, long heapBytes, long bytes) {
    String inWords() {
      String time =
          seconds < 120 ? Math.round(Math.ceil(seconds)) + " s" : Math.round(seconds / 60) + " min";
      return String.format(Locale.ROOT, "about %s and %.1f GiB", time, bytes / GIB);
    }

    long heapGibibytes() {
      return (long) Math.ceil(heapBytes / GIB);
    }
  }

  /** What one part took. */
  record Pilot(int size, double trainingSeconds, double otherSeconds, long liveBytes) {}

  /** {@code reading} is how long the job's files took, and {@code finish} writes a bundle. */
  static Forecast of(
      KindProvider.Trials job,
      Duration reading,
      BiConsumer<Trained, Path> finish,
      Progress progress) {
    // The first part pays for loading libraries and compiling, which the whole pays once too.
    Pilot cold = run(job, Math.min(job.size(), job.first()), finish, progress);
    Pilot smaller = run(job, cold.size(), finish, progress);
    double warmingUp = Math.max(0, seconds(cold) - seconds(smaller));
    Pilot larger = smaller;
    while (larger.size() < job.size()
        && (larger.size() == cold.size() || seconds(larger) < LONG_ENOUGH.toSeconds())) {
      smaller = larger;
      larger = run(job, Math.min(job.size(), GROWTH * larger.size()), finish, progress);
    }
    return forecast(job, reading.toMillis() / 1e3 + warmingUp, smaller, larger);
  }

  static Forecast forecast(
      KindProvider.Trials job, double fixedSeconds, Pilot smaller, Pilot larger) {
    double training =
        trend(smaller, larger, Pilot::trainingSeconds, Math.min(job.size(), job.mostTrained()));
    double other = trend(smaller, larger, Pilot::otherSeconds, job.size());
    long heap = (long) (HEAP_PER_LIVE_BYTE * trend(smaller, larger, Pilot::liveBytes, job.size()));
    return new Forecast(
        fixedSeconds + training + other, heap, BASE_BYTES + heap + job.nativeBytes());
  }

  /** The line through two parts, which never falls. */
  private static double trend(Pilot smaller, Pilot larger, ToDoubleFunction<Pilot> cost, int size) {
    double rise = Math.max(0, cost.applyAsDouble(larger) - cost.applyAsDouble(smaller));
    return cost.applyAsDouble(larger)
        + rise / Math.max(1, larger.size() - smaller.size()) * Math.max(0, size - larger.size());
  }

  private static double seconds(Pilot pilot) {
    return pilot.trainingSeconds() + pilot.otherSeconds();
  }

  private static Pilot run(
      KindProvider.Trials job, int size, BiConsumer<Trained, Path> finish, Progress progress) {
    progress.note(String.format(Locale.ROOT, "Trying %,d of %,d", size, job.size()));
    LongSummaryStatistics training = new LongSummaryStatistics();
    Progress timing =
        new Progress() {
          @Override
          public synchronized void advance(String task, long done, long total) {
            if (task.startsWith("Training")) {
              training.accept(System.nanoTime());
            }
          }
        };
    try (ScratchFolder scratch = new ScratchFolder()) {
      long start = System.nanoTime();
      Trained trained = job.part().apply(size, timing);
      finish.accept(trained, scratch.path().resolve("bundle"));
      double all = (System.nanoTime() - start) / 1e9;
      double inTraining =
          training.getCount() == 0 ? 0 : (training.getMax() - training.getMin()) / 1e9;
      return new Pilot(size, inTraining, all - inTraining, liveBytesWith(trained));
    } catch (IOException e) {
      throw BadInputException.cannot("use", Path.of(System.getProperty("java.io.tmpdir")), e);
    }
  }

  private static long liveBytesWith(Trained trained) {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    try {
      memory.gc();
      return memory.getHeapMemoryUsage().getUsed();
    } finally {
      Reference.reachabilityFence(trained);
    }
  }
}
