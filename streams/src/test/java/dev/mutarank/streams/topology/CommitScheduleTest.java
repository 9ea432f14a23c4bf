package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class CommitScheduleTest {
  private static final int TICK = 50;
  private static final int MINUTE = 60_000;

  private final CommitSchedule commits = new CommitSchedule();
  private long now = 1_000_000;

  /** A minute of a thread whose partitions tick together. Returns how often it commits. */
  private int minute(int partitions, long commitTakes, Consumer<CommitSchedule> onTick) {
    int count = 0;
    for (long end = now + MINUTE; now < end; ) {
      onTick.accept(commits);
      boolean asked = false;
      for (int partition = 0; partition < partitions; partition++) {
        asked |= commits.isDue(partition, now, now);
      }
      count += asked ? 1 : 0;
      now += Math.max(TICK, asked ? commitTakes : 0);
    }
    return count;
  }

  @Test
  void commitsTenTimesASecondHoweverManyPartitions() {
    assertThat(minute(1, 10, thread -> thread.verdictTook(200))).isEqualTo(600);
    assertThat(minute(12, 10, thread -> thread.verdictTook(200))).isEqualTo(600);
  }

  @Test
  void slowBrokersLeaveAboutHalfTheTimeForWork() {
    assertThat(minute(4, 800, thread -> {}) * 800.0 / MINUTE).isBetween(0.45, 0.55);
  }

  @Test
  void aBacklogSlowsCommitsOnlyWhileItLasts() {
    assertThat(minute(4, 10, thread -> thread.verdictTook(MINUTE))).isBetween(55, 60);
    assertThat(minute(4, 10, thread -> {})).isGreaterThan(570);
  }

  @Test
  void aLabelWaitsForAQuarterOfASecondOfAnyBacklog() {
    Consumer<CommitSchedule> late = thread -> thread.eventTook(MINUTE);

    assertThat(minute(4, 10, late)).isBetween(55, 60);
    assertThat(minute(4, 10, late.andThen(CommitSchedule::hurryALittle))).isEqualTo(200);
  }

  @Test
  void aClaimDoesNotWaitForTheBacklog() {
    Consumer<CommitSchedule> late = thread -> thread.verdictTook(MINUTE);
    assertThat(minute(4, 10, late.andThen(CommitSchedule::hurry))).isEqualTo(600);
  }

  @Test
  void aPartitionThatLeavesDoesNotHoldUpTheRest() {
    assertThat(commits.isDue("gone", now, now)).isTrue();
    commits.leave("gone");
    assertThat(minute(2, 10, thread -> {})).isEqualTo(600);
  }

  @Test
  void aDozeIsNotTakenForASlowCommit() {
    CommitSchedule idle = new CommitSchedule();
    assertThat(idle.isDue("p", 1_000, 1_000)).isTrue();
    idle.dozed();
    idle.hurry();
    assertThat(idle.isDue("p", 6_000, 6_000)).isTrue();
  }
}
