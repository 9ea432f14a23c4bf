package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class InFlightTasksTest {
  /**
   * Input {@code i} is sent at time {@code i}, and the first is answered after the last is sent.
   */
  @Property(seed = "1", tries = 30)
  void itHandsOutWhatFitsAndIsOverdueOnceAndInOrder(
      @ForAll @IntRange(max = 2 * InFlightTasks.MOST_KEPT) int sent,
      @ForAll @IntRange(max = 2 * InFlightTasks.MOST_KEPT) int time) {
    InFlightTasks inFlight = new InFlightTasks();
    IntStream.range(0, sent).forEach(i -> inFlight.add(String.valueOf(i), i));
    inFlight.remove("0");
    List<String> taken = new ArrayList<>();
    List<String> some = inFlight.takeSentBefore(time);
    while (!some.isEmpty()) {
      assertThat(some).hasSizeLessThanOrEqualTo(InFlightTasks.MOST_AT_ONCE);
      taken.addAll(some);
      some = inFlight.takeSentBefore(time);
    }
    int end = Math.min(Math.min(sent, time), InFlightTasks.MOST_KEPT);
    assertThat(taken).isEqualTo(IntStream.range(1, end).mapToObj(String::valueOf).toList());
  }
}
