package dev.mutarank.app;

import dev.mutarank.app.internal.console.LogFormat;
import dev.mutarank.app.internal.console.ServiceLog;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.settings.Settings;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.internal.MissingLibrary;
import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** One run of a command: its settings, its log, and how a failure becomes a line and a code. */
final class Invocation {
  private static final int UNEXPECTED = 1;
  private static final int BAD_INPUT = 2;
  private static final int KAFKA_UNAVAILABLE = 3;

  private final CommandLine root;
  private final Map<String, String> environment;
  private final Settings settings;
  private @Nullable ServiceLog log;

  Invocation(CommandLine root, Map<String, String> environment, List<String> arguments) {
    this.root = root;
    this.environment = environment;
    settings = new Settings(root, environment, arguments);
  }

  int run() {
    root.setParameterExceptionHandler((e, unused) -> report(e))
        .setExecutionExceptionHandler((e, unused, parsed) -> report(e));
    try {
      settings
          .logFormat()
          .ifPresent(
              format -> log = ServiceLog.open(format, environment, root.getOut(), root.getErr()));
      return root.execute(settings.apply().toArray(String[]::new));
    } catch (BadInputException e) {
      return report(e);
    } catch (OutOfMemoryError e) {
      return fail(UNEXPECTED, "out of memory; allow more with JAVA_OPTS=-Xmx8g", null);
    } catch (LinkageError | StackOverflowError e) {
      if (MissingLibrary.explains(e)) {
        return report(MissingLibrary.error("the library of " + e.getMessage()));
      } else if (log == null) {
        throw e;
      }
      return report(e);
    } finally {
      if (log != null) {
        log.close();
      }
    }
  }

  private int report(Throwable e) {
    String message = settings.withOrigins(String.valueOf(e.getMessage()));
    if (e instanceof ParameterException bad) {
      String command = bad.getCommandLine().getCommandSpec().qualifiedName();
      return fail(
          BAD_INPUT,
          "%s; see '%s --help'".formatted(message.replaceFirst("^Error: ", ""), command),
          null);
    }
    if (e instanceof BadInputException bad) {
      fail(BAD_INPUT, message, null);
      if (printsText()) {
        bad.example().forEach(line -> root.getErr().println("    " + line));
      }
      return BAD_INPUT;
    }
    if (e instanceof KafkaUnavailableException || e instanceof ModelUnavailableException) {
      return fail(KAFKA_UNAVAILABLE, message, null);
    }
    if (e instanceof CancellationException) {
      return fail(UNEXPECTED, "stopped before the work was done", null);
    }
    if (environment.containsKey("MUTARANK_DEBUG") && printsText()) {
      e.printStackTrace(root.getErr());
    }
    return fail(UNEXPECTED, e + "; run again with MUTARANK_DEBUG=1 for the stack trace", e);
  }

  private int fail(int code, String message, @Nullable Throwable unexpected) {
    if (log != null) {
      log.fail(message, code, unexpected);
    } else {
      root.getErr().println("error: " + Terminal.printable(message));
    }
    return code;
  }

  private boolean printsText() {
    return log == null || log.format() == LogFormat.TEXT;
  }
}
