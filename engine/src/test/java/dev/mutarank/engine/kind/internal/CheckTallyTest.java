package dev.mutarank.engine.kind.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.Progress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckTallyTest {
  private static CheckTally of(double mayDiffer, int matching, double... gaps) {
    CheckTally tally = new CheckTally(Path.of("own.csv"), mayDiffer, "the scaling");
    IntStream.range(0, matching).forEach(i -> tally.add("same", DoubleStream.of(0, -0.0009)));
    Arrays.stream(gaps).forEach(gap -> tally.add("at " + gap, DoubleStream.of(0, gap)));
    return tally;
  }

  @Test
  void onlyTheAllowedShareMayDiffer() {
    assertThat(of(0.002, 999, 0.3).conclude(Progress.SILENT)).isEqualTo(0.3);
    assertThatThrownBy(() -> of(0, 998, 0.002, -0.3).conclude(Progress.SILENT))
        .hasMessageContainingAll("own.csv", "2 of 1,000", "0.300 at 'at -0.3'", "the scaling");
  }

  @Test
  void neitherNaNNorNothingPasses() {
    assertThatThrownBy(() -> of(0, 5, Double.NaN).conclude(Progress.SILENT))
        .hasMessageContaining("1 of 6");
    assertThatThrownBy(() -> of(0, 0).conclude(Progress.SILENT)).hasMessageContaining("names none");
  }
}
