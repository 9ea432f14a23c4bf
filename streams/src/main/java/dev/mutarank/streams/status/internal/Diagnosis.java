package dev.mutarank.streams.status.internal;

import dev.mutarank.streams.internal.Alarm;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.status.internal.Status.DeadLetterCounts;
import dev.mutarank.streams.status.internal.Status.Health;
import dev.mutarank.streams.status.internal.Status.Lag;
import dev.mutarank.streams.status.internal.Status.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says in words what is wrong with a deployment, and what to do. */
final class Diagnosis {
  static final String TOPOLOGY = "topology";
  static final String WORKER = "worker";
  static final String TRAINER = "trainer";

  /** As long as a topology waits before it calls a stall. */
  private static final Duration LATE = Duration.ofMinutes(3);

  /** Users' producers may give records old times, so a few old ones there prove nothing. */
  private static final int FEW = 1_000;

  private static final Set<String> USERS_TOPICS =
      Set.of(Topic.INPUTS.suffix(), Topic.LABELS.suffix(), Topic.GRAPH.suffix());

  private Diagnosis() {}

  static Stream<Problem> ofRoles(Map<String, Integer> roles) {
    if (roles.values().stream().allMatch(count -> count == 0)) {
      return Stream.of(
          new Problem(
              Health.DOWN,
              "Nothing serves this deployment",
              "Start 'mutarank run' with this --prefix. If one runs already, its log and /models say why this model fails. What was sent waits in Kafka"));
    }
    return Stream.of(
            absent(roles, TOPOLOGY, Health.DOWN, "no input or label is taken in"),
            absent(roles, WORKER, Health.DOWN, "no input is scored"),
            absent(roles, TRAINER, Health.ATTENTION, "labels teach the ranker nothing"))
        .flatMap(Optional::stream);
  }

  /** A stage whose role is absent is not named again. */
  static Stream<Problem> ofLag(List<Lag> lags, Map<String, Integer> roles) {
    return lags.stream()
        .filter(lag -> lag.waitedSeconds() >= LATE.toSeconds())
        .filter(lag -> lag.unread() >= FEW || !USERS_TOPICS.contains(lag.topic()))
        .filter(lag -> roles.getOrDefault(readerOf(lag), 0) > 0)
        .map(
            lag ->
                new Problem(
                    Health.ATTENTION,
                    String.format(
                        Locale.ROOT,
                        "%,d records of %s are unread, the oldest for %,d minutes",
                        lag.unread(),
                        lag.topic(),
                        lag.waitedSeconds() / 60),
                    "If that number does not fall, look for a stall in the %1$s's log, or start more processes with --roles %1$s"
                        .formatted(readerOf(lag))));
  }

  static Stream<Problem> ofDeadLetters(DeadLetterCounts letters) {
    return Stream.of(
            new Problem(
                Health.ATTENTION,
                String.format(
                    Locale.ROOT,
                    "%s%,d %s in the last hour",
                    letters.exact() ? "" : "At least ",
                    letters.lastHour(),
                    letters.lastHour() == 1
                        ? "record became a dead letter"
                        : "records became dead letters"),
                "'mutarank dead-letters' with this --prefix says why, and with --resend sends them again. One that fails again counts again here"))
        .filter(any -> letters.lastHour() > 0);
  }

  static Problem of(Alarm alarm) {
    return new Problem(
        Health.ATTENTION,
        alarm.message(),
        alarm.kind().equals(Alarm.DRIFT)
            ? "Label the audit items, so that 'mutarank quality' can tell whether accuracy suffers"
            : "'mutarank quality' gives the figures, and 'mutarank slices' where the mistakes gather");
  }

  static Problem ofForeignWorker(String detail) {
    return new Problem(
        Health.ATTENTION,
        "Inputs are passed over, since " + detail,
        "Give every role the same --bundle");
  }

  static Problem ofDamagedRanker(int version) {
    return new Problem(
        Health.ATTENTION,
        "Ranker version " + version + " should be in use, and cannot be read",
        "Choose another with 'mutarank ranker rollback'");
  }

  private static String readerOf(Lag lag) {
    return lag.topic().equals(Topic.TASKS.suffix()) ? WORKER : TOPOLOGY;
  }

  private static Optional<Problem> absent(
      Map<String, Integer> roles, String role, Health health, String cost) {
    return Optional.of(
            new Problem(
                health,
                "No %s runs, so %s".formatted(role, cost),
                "Start 'mutarank run --roles %s' with this bundle and --prefix".formatted(role)))
        .filter(any -> roles.getOrDefault(role, 0) == 0);
  }
}
