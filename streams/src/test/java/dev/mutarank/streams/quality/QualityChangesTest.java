package dev.mutarank.streams.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.task.internal.Measures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class QualityChangesTest {
  private static final String STEADY = "steady";
  private static final Interval HALF = new Interval(0.5, 0.4, 0.6);

  private final List<String> told = new ArrayList<>();
  private final QualityChanges changes =
      new QualityChanges((event, message, details) -> told.add(event.word() + ": " + message));

  @Test
  void onlyAVersionThatCameAfterTheFirstReportIsNews() {
    see(window("v1", 0, STEADY));
    see(window("v1", 0, STEADY), window("v2", 0, STEADY), window("", 0, STEADY));
    see(window("v1", 0, STEADY), window("v2", 0, STEADY), window("v2", 1, STEADY));
    assertThat(told).singleElement().asString().startsWith("model.version: ").contains("v2");
  }

  @Test
  void aDriftAlarmIsRaisedOnceAndSaysWhyItEnded() {
    see(window("", 0, Quality.ALARM));
    see(window("", 0, Quality.ALARM), window("", 1, Quality.ALARM));
    see(window("", 1, Quality.ALARM), window("", 2, "too few inputs"));
    assertThat(told)
        .containsExactly(
            "alarm.raised: The inputs of the model have drifted, in age; see 'mutarank quality'",
            "alarm.cleared: The drift of the model is now: too few inputs");
  }

  @Test
  void aFallStandsUntilANewerWindowHasAnAccuracy() {
    Quality fallen = window("", 0, STEADY, HALF, true);
    see(fallen);
    see(fallen, window("", 1, STEADY));
    assertThat(told).singleElement().asString().contains("alarm.raised", "fell to 0.500");
    see(fallen, window("", 1, STEADY, HALF, false));
    assertThat(told).hasSize(2).last().asString().contains("alarm.cleared", "shows no fall");
  }

  @Test
  void aVerdictIsToldWhenItChanges() {
    ModelComparison old = comparison("old", Duel.WORSE);
    changes.see(List.of(), List.of(old));
    for (String verdict : List.of(Duel.UNKNOWN, Duel.BETTER, Duel.BETTER)) {
      changes.see(List.of(), List.of(old, comparison("new", verdict)));
    }
    assertThat(told).singleElement().asString().contains("comparison: ", "new", "better, after 30");
  }

  private void see(Quality... windows) {
    changes.see(List.of(windows), List.of());
  }

  private static Quality window(String version, long from, String drift) {
    return window(version, from, drift, null, false);
  }

  private static Quality window(
      String version, long from, String drift, @Nullable Interval accuracy, boolean fell) {
    return new Quality(
        1,
        version,
        "b",
        from,
        from + 1,
        9,
        0,
        0,
        "ok",
        accuracy,
        null,
        List.of(),
        Map.of(),
        drift,
        null,
        fell,
        List.of("age"));
  }

  private static ModelComparison comparison(String challenger, String verdict) {
    return new ModelComparison(
        1,
        "v1",
        challenger,
        99,
        50,
        verdict,
        "accuracy",
        HALF,
        null,
        30,
        0,
        0,
        0,
        List.of(),
        List.of(),
        List.of(),
        Measures.NONE,
        Measures.NONE);
  }
}
