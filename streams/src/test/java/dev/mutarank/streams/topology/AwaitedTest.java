package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class AwaitedTest {
  /**
   * Input {@code i} is sent at time {@code i}, and the first is answered after the last is sent.
   */
  @Property(seed = "1", tries = 30)
  void itHandsOutWhatFitsAndIsOverdueOnceAndInOrder(
      @ForAll @IntRange(max = 2 * Awaited.MOST_KEPT) int sent,
      @ForAll @IntRange(max = 2 * Awaited.MOST_KEPT) int time) {
    Awaited awaited = new Awaited();
    IntStream.range(0, sent).forEach(i -> awaited.add(String.valueOf(i), i));
    awaited.remove("0");
    List<String> taken = new ArrayList<>();
    List<String> some = awaited.takeSentBefore(time);
    while (!some.isEmpty()) {
      assertThat(some).hasSizeLessThanOrEqualTo(Awaited.MOST_AT_ONCE);
      taken.addAll(some);
      some = awaited.takeSentBefore(time);
    }
    int end = Math.min(Math.min(sent, time), Awaited.MOST_KEPT);
    assertThat(taken).isEqualTo(IntStream.range(1, end).mapToObj(String::valueOf).toList());
  }
}
