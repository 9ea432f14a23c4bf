package dev.mutarank.engine.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolTest {
  private static final Layout LAYOUT =
      new Layout(
          List.of("a", "b", "c"),
          List.of(
              new Group("model", Group.Role.MODEL, "", 1),
              new Group("stack", Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, 1)));

  @Test
  void theFitRecoversTheWeightsThatMadeTheTargets() {
    SplittableRandom random = new SplittableRandom(6);
    double[] truth = {1.5, -0.5};
    List<double[][]> signals =
        Stream.generate(
                () ->
                    new double[][] {
                      random.doubles(3, -2, 2).toArray(), random.doubles(3, -2, 2).toArray()
                    })
            .limit(200)
            .toList();
    List<double[]> targets =
        signals.stream()
            .map(row -> SoftmaxFit.softmax(SoftmaxFit.weightedSum(row, truth, 3)))
            .toList();
    assertThat(new SoftmaxFit(signals, targets, new double[] {20, 20}, 1e-6).solve())
        .containsExactly(truth, within(1e-4));
  }

  @Test
  void aClassWithoutLabelsKeepsTheModelsProbability() {
    double[] model = {Math.log(0.1), Math.log(0.2), Math.log(0.7)};
    double[] opinion =
        new Pool(new double[] {1}, 0, new int[] {2})
            .opinion(new double[][] {{Math.log(2), 0, -12}}, model, false);
    assertThat(opinion).containsExactly(new double[] {0.2, 0.1, 0.7}, within(1e-9));
  }

  /**
   * The labels count as the model's training labels throughout, so no fit can reveal its strength.
   */
  @ParameterizedTest
  @CsvSource({"3, 0.3, true", "0.3, 3, false"})
  void theBetterOfModelAndMutantsGetsMostOfTheSay(
      double modelSkill, double mutantSkill, boolean modelWins) {
    Random random = new Random(13);
    Pool pool =
        poolOfFirstHalf(
            IntStream.range(0, 4000)
                .mapToObj(
                    i ->
                        row(i, guess(i % 3, modelSkill, random), guess(i % 3, mutantSkill, random)))
                .toList());
    assertThat(modelWins ? pool.modelWeight() : pool.mutantWeight()).isGreaterThan(0.7);
    assertThat(modelWins ? pool.mutantWeight() : pool.modelWeight()).isLessThan(0.4);
  }

  @Test
  void aModelThatOnlyMemorisedItsLabelsGetsLittleSay() {
    // It repeats the mutants, except that on labeled inputs it is always right, and as sure as
    // ever.
    Random random = new Random(15);
    List<PoolFit.Row> rows =
        IntStream.range(0, 4000)
            .mapToObj(
                i -> {
                  float[] mutants = guess(i % 3, 1.5, random);
                  int shift = i < 2000 ? Outcome.largest(mutants, 0, 3) - i % 3 + 3 : 0;
                  return row(
                      i,
                      new float[] {
                        mutants[shift % 3], mutants[(1 + shift) % 3], mutants[(2 + shift) % 3]
                      },
                      mutants);
                })
            .toList();
    assertThat(poolOfFirstHalf(rows).modelWeight()).isLessThan(0.25);
  }

  private static PoolFit.Row row(int number, float[] model, float[] mutants) {
    return new PoolFit.Row(
        new Evidence(
            "i" + number,
            LAYOUT,
            List.of(
                Outcome.of(LAYOUT.groups().get(0), model),
                Outcome.of(LAYOUT.groups().get(1), mutants)),
            0),
        number % 3);
  }

  private static Pool poolOfFirstHalf(List<PoolFit.Row> rows) {
    return new PoolFit(
            LAYOUT,
            rows.subList(0, 2000),
            rows.subList(2000, 4000).stream().map(PoolFit.Row::evidence).toList())
        .pool(List.of());
  }

  /** Calibrated log-probabilities from a noisy look at the label. */
  private static float[] guess(int label, double skill, Random random) {
    double[] p =
        SoftmaxFit.softmax(
            IntStream.range(0, 3)
                .mapToDouble(c -> skill * ((c == label ? skill : 0) + random.nextGaussian()))
                .toArray());
    return new float[] {(float) Math.log(p[0]), (float) Math.log(p[1]), (float) Math.log(p[2])};
  }
}
