package dev.mutarank.engine.targets.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FitsTest {
  @Property(seed = "1", tries = 50)
  void theNormalScaleKeepsTheOrderAndGoesBack(
      @ForAll long seed, @ForAll @IntRange(min = 2, max = 400) int different) {
    SplittableRandom random = new SplittableRandom(seed);
    NormalScale scale =
        NormalScale.of(
            IntStream.range(0, 300)
                .mapToDouble(i -> i < 2 ? i : Math.pow(random.nextInt(different), 3))
                .toArray());
    double[] values = random.doubles(20, -50, 1e5).sorted().toArray();

    assertThat(Arrays.stream(values).map(scale::score).toArray()).isSorted();
    assertThat(Arrays.stream(values).map(scale::score).map(scale::label).toArray())
        .containsExactly(values, within(1e-4));
  }

  @Test
  void aLogisticFitFindsTheOddsOfItsRows() {
    Glm fit = new Glm();
    IntStream.range(0, 40)
        .forEach(
            i ->
                fit.add(
                    new double[] {1, i % 2}, i % 2 == 0 ? (i % 4 == 0 ? 1 : 0) : (i < 32 ? 1 : 0)));

    assertThat(fit.logistic(new double[2], 1e-9))
        .containsExactly(new double[] {0, Math.log(4)}, within(1e-6));
  }

  @Test
  void aLinearMutantKnowsNothingOfItsOwnFold() {
    List<LinearGuess.Point> points =
        IntStream.range(0, 3_000)
            .mapToObj(
                i ->
                    new LinearGuess.Point(
                        new float[] {i % 10, 7},
                        new double[] {2 * (i % 10) + (i % 3 == 0 ? 30 : 0)},
                        i % 3))
            .toList();
    LinearGuess guess = LinearGuess.fit(points, 3);

    assertThat(guess.of(new float[] {4, 7}, 0)[0]).isCloseTo(8, within(0.1));
    assertThat(guess.of(new float[] {4, 7}, 1)[0]).isCloseTo(23, within(0.1));
  }
}
