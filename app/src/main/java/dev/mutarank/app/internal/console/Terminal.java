package dev.mutarank.app.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.rank.Lane;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.streams.log.internal.LogEvent;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Prints results to standard output, and progress, notes and warnings to standard error. For a
 * {@link ServingCommand} they are all events of its log.
 */
public final class Terminal implements Progress {
  private static final int BAR_WIDTH = 30;
  private static final int PLAIN_STEP_PERCENT = 25;
  private static final Duration QUIET_START = Duration.ofSeconds(2);

  /** The launcher sets this: Java cannot tell whether standard error alone is a terminal. */
  private final boolean interactive = Boolean.getBoolean("mutarank.terminal");

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean serving;
  private String task = "";
  private long startedAt;
  private long shownPercent;
  private boolean barIsOpen;

  public Terminal(CommandSpec command) {
    out = command.commandLine().getOut();
    err = command.commandLine().getErr();
    serving = command.userObject() instanceof ServingCommand;
  }

  /** Text in which users' control characters cannot break a line or steer a terminal. */
  public static String printable(String text) {
    return text.replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cc}", "?");
  }

  public synchronized void print(String format, Object... values) {
    String line = String.format(Locale.ROOT, format, values);
    if (serving) {
      LogEvent.SERVING.log(line);
    } else {
      clearBar();
      out.println(printable(line));
    }
  }

  /** Prints JSON in ASCII, so that it can neither steer a terminal nor suffer from its encoding. */
  public synchronized void json(byte[] json) {
    clearBar();
    out.println(
        Pattern.compile("[^ -~]")
            .matcher(new String(json, UTF_8))
            .replaceAll(
                found ->
                    found
                        .group()
                        .chars()
                        .mapToObj(unit -> "\\\\u%04x".formatted(unit))
                        .collect(Collectors.joining())));
  }

  /** Prints rows in columns; those whose number is in {@code numeric} align right. */
  public void table(List<List<String>> rows, Set<Integer> numeric) {
    int columns = rows.get(0).size();
    int[] widths =
        IntStream.range(0, columns)
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < columns; column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        line.append("  ")
            .append(
                numeric.contains(column) ? padding + row.get(column) : row.get(column) + padding);
      }
      print("%s", line.toString().stripTrailing());
    }
  }

  /** Prints the head of a queue. */
  public void queue(List<Ranked> queue, int count) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("rank", "id", "score", "predicted", "reason")));
    queue.stream()
        .limit(count)
        .forEach(
            line ->
                rows.add(
                    List.of(
                        String.valueOf(rows.size()),
                        line.id(),
                        String.format(Locale.ROOT, "%.3f", line.score()),
                        line.predicted(),
                        line.reason())));
    if (queue.stream().anyMatch(line -> line.expectedCost() > 0)) {
      print("In the order of expected cost:");
    }
    table(rows, Set.of(0, 2));
  }

  /** Points to the unfamiliar lane from a queue that mixes both. */
  public void lanes(Lane shown, long unfamiliar) {
    if (shown == Lane.ALL && unfamiliar > 0) {
      note(
          String.format(
              Locale.ROOT,
              "%,d are unlike the labeled inputs, and may point at gaps in the training data; see --lane",
              unfamiliar));
    }
  }

  @Override
  public synchronized void advance(String name, long done, long total) {
    if (!name.equals(task) || done == 0) {
      task = name;
      startedAt = System.nanoTime();
      shownPercent = 0;
    }
    long percent = 100 * done / Math.max(1, total);
    Duration spent = Duration.ofNanos(System.nanoTime() - startedAt);
    if (interactive && !serving) {
      drawBar(percent, spent);
    } else if (percent >= shownPercent + PLAIN_STEP_PERCENT && spent.compareTo(QUIET_START) > 0) {
      shownPercent = percent;
      note(task + ": " + percent + "%");
    }
    if (done >= total) {
      clearBar();
    }
  }

  @Override
  public synchronized void note(String message) {
    if (serving) {
      LogEvent.NOTE.log(message);
    } else {
      clearBar();
      err.println(printable(message));
    }
  }

  @Override
  public void warn(String message) {
    if (serving) {
      LogEvent.WARNING.log(message);
    } else {
      note("warning: " + message);
    }
  }

  private void drawBar(long percent, Duration spent) {
    int filled = (int) (BAR_WIDTH * percent / 100);
    String left =
        percent < 3 ? "" : ", " + spent.toMillis() * (100 - percent) / percent / 1000 + " s left";
    err.print(
        "\r\033[K"
            + task
            + " ["
            + "#".repeat(filled)
            + "-".repeat(BAR_WIDTH - filled)
            + "] "
            + percent
            + "%"
            + left);
    err.flush();
    barIsOpen = true;
  }

  private void clearBar() {
    if (barIsOpen) {
      err.print("\r\033[K");
      err.flush();
      barIsOpen = false;
    }
  }
}
