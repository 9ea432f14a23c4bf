package dev.mutarank.engine.files;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a file so that readers see the old one or the whole new one, never a part. */
public final class AtomicFile {
  /** Writes a file's bytes. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  /** Fails now, and not after long work, where {@code file} could not be written. */
  public static void checkWritable(Path file) {
    try {
      Files.delete(createDraft(file));
    } catch (IOException e) {
      throw BadInputException.cannot("write", file, e);
    }
  }

  public static void write(Path file, Content content) {
    try {
      Path draft = createDraft(file);
      try {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
          OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
          content.writeTo(out);
          out.flush();
          channel.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw BadInputException.cannot("write", file, e);
    }
  }

  private static Path createDraft(Path file) throws IOException {
    Path target = file.toAbsolutePath();
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(target)) {
      throw new IOException("it is not a regular file; name a file");
    }
    Path draft =
        target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID() + ".part");
    Files.createDirectories(requireNonNull(target.getParent()));
    draft.toFile().deleteOnExit();
    return Files.createFile(draft);
  }
}
