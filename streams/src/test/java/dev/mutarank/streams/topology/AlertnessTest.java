package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AlertnessTest {
  private final Alertness alertness = new Alertness();

  @Test
  void aThreadNeverDozesInATransaction() {
    alertness.setInTransaction(true);
    assertThat(alertness.isAlert(60_000)).isTrue();
    alertness.setInTransaction(false);
    assertThat(alertness.isAlert(60_000)).isFalse();
  }

  @Test
  void aThreadStaysAwakeUntilItsWorkIsCommitted() {
    assertThat(alertness.isAlert(0)).isFalse();
    alertness.keepUp(1_000);
    alertness.goOn(1_001);
    assertThat(alertness.isAlert(1_000 + CommitSchedule.LONGEST_GAP_MS)).isTrue();
    assertThat(alertness.isAlert(10_000)).isFalse();
  }

  @Test
  void onlyNewsThatDiffersWakesIt() {
    alertness.hear("ranker 1", 0);
    alertness.hear("ranker 1", 10_000);
    assertThat(alertness.isAlert(10_001)).isFalse();
    alertness.hear("ranker 2", 10_002);
    assertThat(alertness.isAlert(10_003)).isTrue();
  }
}
