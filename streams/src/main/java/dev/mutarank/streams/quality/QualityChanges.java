package dev.mutarank.streams.quality;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.streams.internal.Alarm;
import dev.mutarank.streams.log.internal.LogEvent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Logs what is new in each quality report: model versions, alarms and verdicts on challengers. Of
 * the first report it logs only the alarms, since the rest happened before. Not thread-safe.
 */
final class QualityChanges {
  private final LogEvent.Sink sink;
  private @Nullable Set<String> versions;
  private Map<List<String>, Alarm> alarms = Map.of();
  private @Nullable Map<List<String>, String> verdicts;

  QualityChanges(LogEvent.Sink sink) {
    this.sink = sink;
  }

  void see(List<Quality> windows, List<ModelComparison> comparisons) {
    seeVersions(windows);
    seeAlarms(windows);
    seeVerdicts(comparisons);
  }

  private void seeVersions(List<Quality> windows) {
    Set<String> now = new LinkedHashSet<>(windows.stream().map(Quality::modelVersion).toList());
    for (String version : now) {
      if (versions != null && !versions.contains(version) && !version.isEmpty()) {
        sink.log(
            LogEvent.MODEL_VERSION,
            "The first inputs of " + Alarm.name(version) + " are scored",
            Map.of("modelVersion", version));
      }
    }
    versions = now;
  }

  private void seeAlarms(List<Quality> windows) {
    Map<List<String>, Alarm> now = new LinkedHashMap<>();
    Alarm.in(windows).forEach(alarm -> now.put(List.of(alarm.kind(), alarm.modelVersion()), alarm));
    alarms.forEach(
        (key, alarm) -> {
          if (!now.containsKey(key)) {
            log(LogEvent.ALARM_CLEARED, alarm, endOf(alarm, windows));
          }
        });
    now.forEach(
        (key, alarm) -> {
          if (!alarms.containsKey(key)) {
            log(LogEvent.ALARM_RAISED, alarm, alarm.message() + "; see 'mutarank quality'");
          }
        });
    alarms = now;
  }

  /** A drift alarm also ends when a new window is still too small to judge, so it says which. */
  private static String endOf(Alarm alarm, List<Quality> windows) {
    String model = Alarm.name(alarm.modelVersion());
    if (alarm.kind().equals(Alarm.ACCURACY_FELL)) {
      return "The newest window with an accuracy shows no fall for " + model;
    }
    return windows.stream()
        .max(
            Comparator.comparingLong(Quality::from)
                .thenComparing(one -> one.modelVersion().equals(alarm.modelVersion())))
        .filter(newest -> newest.modelVersion().equals(alarm.modelVersion()))
        .map(newest -> "The drift of " + model + " is now: " + newest.drift())
        .orElse("The newest window has no inputs of " + model);
  }

  private void log(LogEvent event, Alarm alarm, String message) {
    sink.log(event, message, Map.of("alarm", alarm.kind(), "modelVersion", alarm.modelVersion()));
  }

  private void seeVerdicts(List<ModelComparison> comparisons) {
    Map<List<String>, ModelComparison> newest = new LinkedHashMap<>();
    comparisons.forEach(one -> newest.put(List.of(one.champion(), one.challenger()), one));
    Map<List<String>, String> now = new HashMap<>();
    newest.forEach(
        (pair, one) -> {
          now.put(pair, one.verdict());
          if (verdicts != null
              && !one.verdict().equals(verdicts.getOrDefault(pair, Duel.UNKNOWN))) {
            log(one);
          }
        });
    verdicts = now;
  }

  private void log(ModelComparison one) {
    sink.log(
        LogEvent.COMPARISON,
        "The verdict on challenger %s against %s is now: %s, after %d labels; see 'mutarank compare'"
            .formatted(
                BadInputException.quote(one.challenger()),
                BadInputException.quote(one.champion()),
                one.verdict(),
                one.labels()),
        Map.of(
            "champion", one.champion(), "challenger", one.challenger(), "verdict", one.verdict()));
  }
}
