package dev.mutarank.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Bundles of the {@code paper} recipe, which are kept because some take long to prepare. */
final class PaperBundles {
  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Keeps the bundles. Default: benchmarks/target/papers.")
  private Path work = Places.ROOT.resolve("benchmarks/target/papers");

  @Option(
      names = "--resume",
      description = "Reuse the bundles that are there. They are stale if a recipe has changed.")
  private boolean resume;

  /** Runs the command through the launcher. */
  Path prepare(String name, Arguments command) throws IOException, InterruptedException {
    Path file = work.resolve(name + ".bundle");
    if (!(resume && Files.exists(file))) {
      TimedCommand.run(command.with("--recipe", "paper", "--out", file));
    }
    return file;
  }
}
