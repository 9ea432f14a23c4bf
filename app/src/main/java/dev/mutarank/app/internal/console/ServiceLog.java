package dev.mutarank.app.internal.console;

import dev.mutarank.streams.log.internal.LogEvent;
import dev.mutarank.streams.log.internal.ModelScope;
import java.io.Closeable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log of a serving process, from opening to closing. Our own events and warnings go to the
 * console and the state folder's file, and libraries' warnings to the file alone.
 */
public final class ServiceLog extends Handler implements Closeable {
  private final Logger root = Logger.getLogger("");
  private final Logger events = Logger.getLogger(LogEvent.LOGGERS);
  private final LogFile file = new LogFile();
  private final Floods floods = new Floods(this::write, ServiceLog::later);
  private final List<Runnable> undo = new ArrayList<>();
  private final LogFormat format;
  private final Secrets secrets;
  private final Consumer<LogLine> console;

  private ServiceLog(LogFormat format, Secrets secrets, Consumer<LogLine> console) {
    this.format = format;
    this.secrets = secrets;
    this.console = console;
    setFormatter(new SimpleFormatter());
    events.setLevel(Level.INFO);
    root.addHandler(this);
  }

  /** Takes over the console. JSON goes to {@code out}, and text to {@code err}. */
  public static ServiceLog open(
      LogFormat format, Map<String, String> environment, PrintWriter out, PrintWriter err) {
    Secrets secrets = Secrets.of(environment);
    boolean debug = environment.containsKey("MUTARANK_DEBUG");
    ServiceLog log =
        new ServiceLog(
            format,
            secrets,
            line -> {
              if (format == LogFormat.JSON) {
                out.println(line.format(format, secrets, debug));
              } else if (line.is(LogEvent.SERVING)) {
                // Scripts wait for this line as it is.
                out.println(Terminal.printable(line.message()));
              } else if (line.is(LogEvent.FAILED)) {
                // Every command ends so.
                err.println("error: " + LogLine.clean(line.message(), secrets));
              } else {
                err.println(line.format(format, secrets, false));
              }
            });
    log.replaceOtherHandlers();
    if (format == LogFormat.JSON) {
      log.undo.add(StrayOutput.capture());
    }
    return log;
  }

  /** A log that leaves the console as it is. */
  static ServiceLog withoutConsole() {
    return new ServiceLog(LogFormat.TEXT, Secrets.of(System.getenv()), line -> {});
  }

  static Optional<ServiceLog> current() {
    return Stream.of(Logger.getLogger("").getHandlers())
        .filter(ServiceLog.class::isInstance)
        .map(ServiceLog.class::cast)
        .findFirst();
  }

  void alsoTo(Path folder) {
    file.open(folder);
  }

  /** Logs why the process ends. */
  public void fail(String message, int exitCode, @Nullable Throwable unexpected) {
    LogRecord record = new LogRecord(Level.SEVERE, message);
    record.setLoggerName(LogEvent.LOGGERS + "." + LogEvent.FAILED.word());
    record.setThrown(unexpected);
    LogLine line = LogLine.of(record, message);
    line.details().put("exitCode", exitCode);
    floods.flush();
    write(line);
  }

  public LogFormat format() {
    return format;
  }

  @Override
  public void publish(LogRecord record) {
    LogLine line = LogLine.of(record, String.valueOf(getFormatter().formatMessage(record)));
    if (line.is(LogEvent.STOPPED)) {
      floods.flush();
    }
    floods.add(line);
  }

  @Override
  public void flush() {
    floods.flush();
  }

  @Override
  public void close() {
    flush();
    root.removeHandler(this);
    events.setLevel(null);
    undo.forEach(Runnable::run);
    file.close();
    ModelScope.leave();
  }

  private void write(LogLine line) {
    if (!line.event().equals(LogLine.LIBRARY)) {
      console.accept(line);
    }
    file.write(line.format(format, secrets, true));
  }

  private void replaceOtherHandlers() {
    for (Handler other : root.getHandlers()) {
      if (!(other instanceof ServiceLog)) {
        root.removeHandler(other);
        undo.add(() -> root.addHandler(other));
      }
    }
  }

  /** Uses the one timer thread that the JDK keeps. */
  private static void later(Duration delay, Runnable job) {
    CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(job);
  }
}
