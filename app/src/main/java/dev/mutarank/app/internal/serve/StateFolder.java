package dev.mutarank.app.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A process's state folder, locked so that no other process uses it. */
final class StateFolder implements Closeable {
  private final FileChannel lockFile;
  private final String instance;

  private StateFolder(FileChannel lockFile, String instance) {
    this.lockFile = lockFile;
    this.instance = instance;
  }

  static StateFolder open(Path folder, int port) {
    try {
      Files.createDirectories(folder);
      FileChannel lockFile =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lockFile.tryLock() == null) {
        lockFile.close();
        throw new BadInputException(
            "another mutarank is using " + folder + "; give each process its own --state-dir");
      }
      Path name = folder.resolve("instance");
      if (!Files.exists(name)) {
        AtomicFile.write(name, out -> out.write(Place.name(folder, port).getBytes(UTF_8)));
      }
      return new StateFolder(lockFile, Files.readString(name).strip());
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException("--state-dir " + folder + " is a file; name a folder", e);
    } catch (IOException e) {
      throw BadInputException.cannot("use", folder, e);
    }
  }

  /**
   * A name that stays the same across restarts, so that Kafka need not wait for the old process to
   * time out.
   */
  String instance() {
    return instance;
  }

  @Override
  public void close() throws IOException {
    lockFile.close();
  }
}
