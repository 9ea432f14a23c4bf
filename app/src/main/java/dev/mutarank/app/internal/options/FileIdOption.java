package dev.mutarank.app.internal.options;

import dev.mutarank.engine.source.FileIds;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says how a folder's files are named. */
public final class FileIdOption {
  @Option(
      names = "--file-ids",
      paramLabel = "STYLE",
      description =
          "A file's id: path (cats/17.png), path-stem, name, or stem (17). Default: as the labels or predictions have it, or else path.")
  private @Nullable FileIds style;

  public Optional<FileIds> chosen() {
    return Optional.ofNullable(style);
  }
}
