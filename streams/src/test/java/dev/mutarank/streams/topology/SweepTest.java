package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SweepTest {
  private static final int VISITS_PER_MS = 10;

  @Example
  void aWalkThatFindsNothingOverdueTakesANinthOfTheTime() {
    assertThat(Sweep.rest(0, 10_000, 0)).isEqualTo(80_000);
    assertThat(Sweep.rest(0, 0, 0)).isEqualTo(5_000);
  }

  /** An input expires at the first walk after its time, and its marker goes after as long again. */
  @Property(seed = "1", tries = 50)
  void aSteadyFlowKeepsTheStoreWithinTwiceWhatItMustHold(
      @ForAll @IntRange(min = 100, max = 2_000) int perSecond,
      @ForAll @IntRange(min = 60, max = 3_600) int keptSeconds) {
    double perMs = perSecond / 1e3;
    long kept = 1_000L * keptSeconds;
    TreeMap<Long, Double> markers = new TreeMap<>();
    long now = 0;
    long expiredUpTo = 0;
    long rest = 0;
    while (now < 100 * kept) {
      double size = perMs * (now - expiredUpTo) + sum(markers);
      assertThat(size).isLessThan(2 * perMs * 2 * kept);
      double expired = perMs * Math.max(0, now - kept - expiredUpTo);
      double dropped = sum(markers.headMap(now - kept));
      markers.headMap(now - kept).clear();
      markers.put(now, expired);
      expiredUpTo = Math.max(0, now - kept);
      long walk = (long) (size / VISITS_PER_MS);
      rest = Sweep.rest(rest, walk, (expired + dropped) / Math.max(1, size));
      now += walk + rest;
    }
  }

  private static double sum(Map<Long, Double> counts) {
    return counts.values().stream().mapToDouble(count -> count).sum();
  }
}
