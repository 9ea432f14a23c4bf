package dev.mutarank.app.internal.console;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.streams.log.internal.LogEvent;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Keeps the console for our own warnings. Libraries' go to a file, where a server has one. */
public final class Logs {
  /** A warning that every record repeats would bury a command's own output. */
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  private Logs() {}

  /** Must come before anything is logged. */
  public static void toConsole() {
    System.setProperty("java.util.logging.manager", LastingLogManager.class.getName());
    // XGBoost's logger otherwise prints a stack trace when its library does not load.
    System.setProperty(
        "org.apache.commons.logging.LogFactory", "org.apache.commons.logging.impl.LogFactoryImpl");
    System.setProperty(
        "org.apache.commons.logging.Log", "org.apache.commons.logging.impl.Jdk14Logger");
    Logger root = Logger.getLogger("");
    Stream.of(root.getHandlers()).forEach(root::removeHandler);
    Handler console = new ConsoleHandler();
    console.setFilter(record -> isOwnWarning(record) && SAID.add(record.getMessage()));
    console.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord record) {
            return "warning: " + Terminal.printable(formatMessage(record)) + System.lineSeparator();
          }
        });
    root.setLevel(Level.WARNING);
    root.addHandler(console);
  }

  /**
   * Also logs to rotating files in {@code folder}. A serving command's log keeps them until it
   * ends, so that they get its last error; any other, until the result is closed.
   */
  public static Closeable toFile(Path folder) {
    Optional<ServiceLog> serving = ServiceLog.current();
    serving.ifPresent(log -> log.alsoTo(folder));
    if (serving.isPresent()) {
      return () -> {};
    }
    ServiceLog own = ServiceLog.withoutConsole();
    try {
      own.alsoTo(folder);
      return own;
    } catch (BadInputException e) {
      own.close();
      throw e;
    }
  }

  /** Of the events, only those that say why a queue stands still interrupt a command's output. */
  private static boolean isOwnWarning(LogRecord record) {
    LogLine line = LogLine.of(record, "");
    return line.is(LogEvent.WARNING)
        || line.is(LogEvent.STALL_BEGAN)
        || line.is(LogEvent.RANKER_REJECTED);
  }
}
