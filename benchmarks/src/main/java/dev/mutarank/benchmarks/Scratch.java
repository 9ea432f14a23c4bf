package dev.mutarank.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** A benchmark's own folder, which goes when it ends. */
record Scratch(Path folder) implements AutoCloseable {
  static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory("mutarank-benchmark"));
  }

  /** A file outside any scratch folder, which is deleted when the process ends. */
  static Path temporaryFile(String ending) throws IOException {
    Path file = Files.createTempFile("benchmark", ending);
    file.toFile().deleteOnExit();
    return file;
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  @Override
  public void close() throws IOException {
    Utils.delete(folder.toFile());
  }
}
