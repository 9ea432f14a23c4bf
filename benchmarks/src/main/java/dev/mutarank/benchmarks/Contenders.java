package dev.mutarank.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The two {@code run} processes that a benchmark compares: the release's, and this checkout's. */
final class Contenders {
  @Mixin private Release release;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Keep the bundles here, and use those that it has.")
  private @Nullable Path keep;

  @Option(
      names = "--run-option",
      paramLabel = "FLAG=VALUE",
      description = "An option to try on this checkout's 'run'.")
  private List<String> options = List.of();

  @Option(
      names = "--jvm-options",
      paramLabel = "TEXT",
      description = "Options for this checkout's JVM, such as a profiler's.")
  private String jvmOptions = "";

  /** What is measured on a running process. */
  @FunctionalInterface
  interface Trial<T> {
    T on(Served served) throws IOException, InterruptedException;
  }

  boolean hasRelease() {
    return release.checkout().isPresent();
  }

  /** Where the bundles go. */
  Path folder(Scratch scratch) throws IOException {
    return keep == null ? scratch.folder() : Files.createDirectories(keep);
  }

  <T> Optional<T> onRelease(Workload workload, Trial<T> trial)
      throws IOException, InterruptedException {
    if (!hasRelease()) {
      return Optional.empty();
    }
    Path checkout = release.checkout().orElseThrow();
    try (Scratch own = Scratch.create();
        Served served =
            Served.startIn(checkout, workload.bundleOf(checkout), own.path("state"), "")) {
      return Optional.of(trial.on(served));
    }
  }

  <T> T onThis(Workload workload, Trial<T> trial) throws IOException, InterruptedException {
    try (Scratch own = Scratch.create();
        Served served =
            Served.start(workload.bundle(), own.path("state"), jvmOptions, options.toArray())) {
      return trial.on(served);
    }
  }
}
