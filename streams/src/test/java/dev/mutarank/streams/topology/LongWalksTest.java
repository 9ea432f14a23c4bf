package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A partition with more waiting inputs than the sweep visits in one tick. */
class LongWalksTest extends SampleBundle {
  private static final int INPUTS = 1_100;
  private static final Duration TICK = Duration.ofMillis(50);

  @BeforeEach
  void sendMoreThanASlice() {
    rig = new Rig(bundle, state, 1, INPUTS);
    IntStream.range(0, INPUTS).forEach(i -> rig.send("input-" + i));
    assertThat(rig.tasks()).hasSize(INPUTS);
  }

  @Test
  void everySliceIsExpiredAndThenForgotten() {
    walkAfter(Rig.DAY.plusSeconds(1));
    assertThat(expired()).isEqualTo(INPUTS);
    assertThat(rig.stored("entries")).isEqualTo(INPUTS);
    walkAfter(Rig.DAY.multipliedBy(2));
    assertThat(rig.stored("entries") + rig.stored("payloads")).isZero();
  }

  @Test
  void aStallInTheMiddleOfAWalkDoesNotPutOffTheNextOne() {
    rig.pass(TICK);
    rig.pass(Rig.DAY.minusHours(1));
    assertThat(expired()).isZero();
    walkAfter(Duration.ofHours(2));
    assertThat(expired()).isEqualTo(INPUTS);
  }

  @Test
  void retriesDoNotWaitForTheNextWalk() {
    walkAfter(TICK);
    rig.tasksReadUpTo.set(Long.MAX_VALUE);
    rig.pass(TICK);
    assertThat(rig.tasks()).hasSize(InFlightTasks.MOST_AT_ONCE);
  }

  private double expired() {
    return rig.metrics.counter("mutarank.inputs", "event", "expired").count();
  }

  private void walkAfter(Duration time) {
    rig.pass(time);
    rig.pass(TICK);
  }
}
