package dev.mutarank.app;

import dev.mutarank.engine.source.FileIds;
import dev.mutarank.engine.source.Folder;
import dev.mutarank.engine.source.Source;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says how a folder's files are named. */
final class FileIdOption {
  @Option(
      names = "--file-ids",
      paramLabel = "STYLE",
      description =
          "A file's id: path (cats/17.png), path-stem, name, or stem (17). Default: as the labels or predictions have it, or else path.")
  private @Nullable FileIds style;

  FileIds of(Source source, Supplier<Set<String>> knownIds) {
    return style != null
        ? style
        : source instanceof Folder ? source.idsLike(knownIds.get()) : FileIds.PATH;
  }
}
