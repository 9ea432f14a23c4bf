package dev.mutarank.app.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a warning of each line that is printed past the log, so that the output stays JSON. */
final class StrayOutput extends ByteArrayOutputStream {
  private static final Logger LOG = LoggerFactory.getLogger(StrayOutput.class);

  private StrayOutput() {}

  /** Takes over {@code System.out} and {@code System.err}, and returns what gives them back. */
  static Runnable capture() {
    PrintStream out = System.out;
    PrintStream err = System.err;
    Thread.UncaughtExceptionHandler uncaught = Thread.getDefaultUncaughtExceptionHandler();
    PrintStream stray = new PrintStream(new StrayOutput(), true, UTF_8);
    System.setOut(stray);
    System.setErr(stray);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> LOG.warn("The thread {} died: {}", thread.getName(), e.toString(), e));
    return () -> {
      System.setOut(out);
      System.setErr(err);
      Thread.setDefaultUncaughtExceptionHandler(uncaught);
    };
  }

  @Override
  public synchronized void flush() {
    if (count > 0 && buf[count - 1] == '\n') {
      String text = toString(UTF_8).strip();
      reset();
      if (!text.isEmpty()) {
        LOG.warn("{}", text);
      }
    }
  }
}
