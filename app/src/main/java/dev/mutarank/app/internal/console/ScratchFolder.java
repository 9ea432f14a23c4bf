package dev.mutarank.app.internal.console;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted, with all in it, on close. */
public final class ScratchFolder implements Closeable {
  private final Path path;

  public ScratchFolder() throws IOException {
    path = Files.createTempDirectory("mutarank-");
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    org.apache.kafka.common.utils.Utils.delete(path.toFile());
  }
}
