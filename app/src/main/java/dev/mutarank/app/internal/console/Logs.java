package dev.mutarank.app.internal.console;

import dev.mutarank.engine.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Keeps the console for our own warnings. Libraries' go to a file, where a server has one. */
public final class Logs {
  private static final int FILE_BYTES = 10 << 20;
  private static final int FILES = 3;

  private Logs() {}

  public static void toConsole() {
    // XGBoost's logger otherwise prints a stack trace when its library does not load.
    System.setProperty(
        "org.apache.commons.logging.LogFactory", "org.apache.commons.logging.impl.LogFactoryImpl");
    System.setProperty(
        "org.apache.commons.logging.Log", "org.apache.commons.logging.impl.Jdk14Logger");
    LogManager.getLogManager().reset();
    Handler console = new ConsoleHandler();
    console.setFilter(record -> String.valueOf(record.getLoggerName()).startsWith("dev.mutarank"));
    console.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord record) {
            return "warning: " + Terminal.printable(formatMessage(record)) + System.lineSeparator();
          }
        });
    Logger.getLogger("").setLevel(Level.WARNING);
    Logger.getLogger("").addHandler(console);
  }

  /** Also logs to rotating files in {@code folder}, until the result is closed. */
  public static Closeable toFile(Path folder) {
    try {
      Handler file =
          new FileHandler(
              folder.toString().replace("%", "%%") + "/mutarank-%g.log", FILE_BYTES, FILES, true);
      file.setFormatter(new SimpleFormatter());
      Logger.getLogger("").addHandler(file);
      return () -> {
        Logger.getLogger("").removeHandler(file);
        file.close();
      };
    } catch (IOException e) {
      throw BadInputException.cannot("write logs to", folder, e);
    }
  }
}
