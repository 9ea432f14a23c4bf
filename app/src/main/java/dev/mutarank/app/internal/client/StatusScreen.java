package dev.mutarank.app.internal.client;

import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.streams.internal.Alarm;
import dev.mutarank.streams.status.internal.Status;
import dev.mutarank.streams.status.internal.Status.Count;
import dev.mutarank.streams.status.internal.Status.Lag;
import dev.mutarank.streams.status.internal.Status.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts statuses into words. */
final class StatusScreen {
  private static final String NONE = "none";

  private StatusScreen() {}

  static void printOne(Status status, Terminal terminal) {
    terminal.print("%s: %s", status.prefix(), status.health().word());
    terminal.table(
        List.of(
            List.of("roles", roles(status) + "; Kafka cannot see the api role"),
            List.of("bundle", Objects.requireNonNullElse(status.bundle(), "not known yet")),
            List.of("ranker", ranker(status.ranker())),
            List.of(
                "unread",
                join(status.lag().stream().filter(lag -> lag.unread() > 0).map(StatusScreen::lag))),
            List.of("pending", count(status.pending())),
            List.of("labels", count(status.labels())),
            List.of("dead letters", deadLetters(status.deadLetters()) + " in the last day"),
            List.of("alarms", join(status.alarms().stream().map(Alarm::kind).distinct()))),
        Set.of());
    for (Problem problem : status.problems()) {
      terminal.print("");
      terminal.print("%s.", problem.what());
      terminal.print("  %s.", problem.fix());
    }
    if (!status.topicWarnings().isEmpty()) {
      terminal.print("");
      status.topicWarnings().forEach(warning -> terminal.print("Topics: %s.", warning));
    }
  }

  static void printSeveral(List<Status> all, Terminal terminal) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("prefix", "health", "unread", "pending", "labels", "first problem"));
    for (Status status : all) {
      rows.add(
          List.of(
              status.prefix(),
              status.health().word(),
              number(status.lag().stream().mapToLong(Lag::unread).sum()),
              count(status.pending()),
              count(status.labels()),
              status.problems().stream().findFirst().map(Problem::what).orElse("")));
    }
    terminal.table(rows, Set.of(2, 3, 4));
    terminal.print("--prefix shows one in full.");
  }

  private static String roles(Status status) {
    return join(
        status.roles().entrySet().stream().map(role -> role.getKey() + " " + role.getValue()));
  }

  private static String ranker(Status.@Nullable Ranker ranker) {
    return ranker == null
        ? "none published"
        : "version %d, %s%s"
            .formatted(ranker.version(), ranker.method(), ranker.pinned() ? ", pinned" : "");
  }

  private static String lag(Lag lag) {
    long seconds = lag.waitedSeconds();
    String waited =
        seconds < 120
            ? seconds + " s"
            : seconds < 7_200 ? seconds / 60 + " min" : seconds / 3_600 + " h";
    return "%s %s (oldest %s)".formatted(lag.topic(), number(lag.unread()), waited);
  }

  private static String deadLetters(Status.DeadLetterCounts letters) {
    return (letters.exact() ? "" : "at least ")
        + join(
            letters.byCause().entrySet().stream()
                .map(cause -> number(cause.getValue()) + " " + cause.getKey()));
  }

  private static String count(Count count) {
    return (count.exact() ? "" : "at most ") + number(count.value());
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  private static String join(Stream<String> parts) {
    String joined = parts.collect(Collectors.joining(", "));
    return joined.isEmpty() ? NONE : joined;
  }
}
