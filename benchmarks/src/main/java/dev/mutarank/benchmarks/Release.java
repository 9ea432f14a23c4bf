package dev.mutarank.benchmarks;

import dev.mutarank.engine.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The checkout of the release that a benchmark runs beside this one. */
final class Release {
  @Option(
      names = "--release",
      paramLabel = "DIR",
      description = "A checkout of the release. Without it, only this one is measured.")
  private @Nullable Path checkout;

  Optional<Path> checkout() {
    if (checkout != null && !Files.isExecutable(checkout.resolve("mutarank"))) {
      throw new BadInputException(
          checkout + " has no launcher; make it with 'git worktree add " + checkout + " 34bc462'");
    }
    return Optional.ofNullable(checkout);
  }
}
