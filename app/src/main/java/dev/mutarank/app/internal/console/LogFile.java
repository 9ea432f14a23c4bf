package dev.mutarank.app.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.jspecify.annotations.Nullable;

/**
 * The rotating log files of a state folder. Lines that come before the folder is known wait for it.
 * Thread-safe.
 */
final class LogFile implements AutoCloseable {
  private static final int FILE_BYTES = 10 << 20;
  private static final int FILES = 3;
  private static final int MOST_WAITING = 1_000;

  private final List<String> waiting = new ArrayList<>();
  private @Nullable FileHandler file;

  synchronized void open(Path folder) {
    try {
      file =
          new FileHandler(
              folder.toString().replace("%", "%%") + "/mutarank-%g.log", FILE_BYTES, FILES, true);
      file.setEncoding(UTF_8.name());
    } catch (IOException e) {
      throw BadInputException.cannot("write logs to", folder, e);
    }
    file.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord record) {
            return record.getMessage() + System.lineSeparator();
          }
        });
    waiting.forEach(this::write);
    waiting.clear();
  }

  synchronized void write(String line) {
    if (file != null) {
      file.publish(new LogRecord(Level.INFO, line));
    } else if (waiting.size() < MOST_WAITING) {
      waiting.add(line);
    }
  }

  @Override
  public synchronized void close() {
    if (file != null) {
      file.close();
    }
  }
}
