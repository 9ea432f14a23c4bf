package dev.mutarank.app;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted, with all in it, on close. */
final class ScratchFolder implements Closeable {
  private final Path path;

  ScratchFolder() throws IOException {
    path = Files.createTempDirectory("mutarank-");
  }

  Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    org.apache.kafka.common.utils.Utils.delete(path.toFile());
  }
}
