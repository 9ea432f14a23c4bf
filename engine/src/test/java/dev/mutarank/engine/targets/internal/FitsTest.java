package dev.mutarank.engine.targets.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Regression;
import dev.mutarank.engine.task.internal.Tolerance;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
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
  void aZeroThatTheMutantsExpectIsRightAtAnyPercentage() {
    List<String> labels =
        IntStream.range(0, 300).mapToObj(i -> i % 3 == 0 ? "" + (100 + i) : "0").toList();
    Targets targets = Targets.of(new Regression(Tolerance.parse("20%")), labels);
    Function<String, double[][]> guesses =
        label -> new double[][] {targets.of(label), targets.of(label), targets.of(label)};
    TargetPool pool =
        targets.pool(
            labels.stream()
                .map(
                    label ->
                        new Targets.Lesson(guesses.apply(label), label, Optional.empty(), false))
                .toList(),
            new Targets.Trial(List.of(), false));

    assertThat(pool.opinion(new double[][][] {guesses.apply("0")}, Answer.bare("0")).chances()[0])
        .isLessThan(0.05);
    assertThat(pool.opinion(new double[][][] {guesses.apply("300")}, Answer.bare("0")).chances()[0])
        .isGreaterThan(0.95);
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
  void aKernelMutantFollowsACurveAndKnowsNothingOfItsOwnFold() {
    List<Point> points =
        IntStream.range(0, 600)
            .mapToObj(
                i ->
                    new Point(
                        new float[] {i % 5, Float.NaN},
                        new double[] {Math.pow(i % 5 - 2, 2) + (i % 3 == 0 ? 30 : 0)},
                        i % 3))
            .toList();
    double[][] guesses = KernelGuess.fit(points, 3).of(new float[] {3, 7});

    assertThat(guesses[0][0]).isCloseTo(1, within(0.1));
    assertThat(guesses[1][0]).isCloseTo(16, within(0.1));
  }

  @Test
  void aLinearMutantKnowsNothingOfItsOwnFold() {
    List<Point> points =
        IntStream.range(0, 3_000)
            .mapToObj(
                i ->
                    new Point(
                        new float[] {i % 10, 7},
                        new double[] {2 * (i % 10) + (i % 3 == 0 ? 30 : 0)},
                        i % 3))
            .toList();
    LinearGuess guess = LinearGuess.fit(points, 3);

    assertThat(guess.of(new float[] {4, 7}, 0)[0]).isCloseTo(8, within(0.1));
    assertThat(guess.of(new float[] {4, 7}, 1)[0]).isCloseTo(23, within(0.1));
  }
}
