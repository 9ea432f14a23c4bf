package dev.mutarank.engine.quality.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Classification;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandingTest {
  private static final Classification TASK =
      new Classification(List.of("no", "yes"), Decision.TOP, Costs.NONE, "yes");
  private static final int RUNS = 2_000;

  /** Scores are the true chances of a mistake times {@code bias}. */
  private static List<Observed> world(
      int size, double positives, double bias, SplittableRandom random) {
    return IntStream.range(0, size)
        .mapToObj(
            i -> {
              boolean saysYes = random.nextDouble() < positives;
              double chance =
                  (saysYes ? 0.6 : Math.min(0.5, 2 * positives)) * Math.pow(random.nextDouble(), 3);
              boolean wrong = random.nextDouble() < chance;
              return new Observed(
                  "i" + i,
                  Answer.bare(saysYes ? "yes" : "no"),
                  Math.min(1, chance * bias),
                  0,
                  saysYes == wrong ? "no" : "yes");
            })
        .toList();
  }

  private static Population count(List<Observed> inputs) {
    Population.Counter counter = new Population.Counter();
    inputs.forEach(
        one ->
            counter.add(
                one.answer().text(),
                one.score(),
                one.answer().text().equals("no") ? "yes" : "no",
                1));
    return counter.population();
  }

  private static double accuracy(List<Observed> inputs) {
    return inputs.stream().mapToDouble(one -> 1 - one.wrong(TASK)).average().orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "0.5,1,60",
    "0.5,1,300",
    "0.5,0.2,60",
    "0.5,0.2,300",
    "0.5,2,60",
    "0.005,1,60",
    "0.005,1,1000",
    "0.005,0.1,300"
  })
  void intervalsCoverTheTruthWhateverTheScores(double positives, double bias, int audits) {
    SplittableRandom random = new SplittableRandom(1);
    List<Observed> inputs = world(6_000, positives, bias, random);
    Population all = count(inputs);
    AuditWeights weights = new AuditWeights();
    inputs.forEach(one -> weights.add(one.score()));
    List<Observed> weighted =
        inputs.stream()
            .map(
                one ->
                    one.drawnWith(
                        Math.min(
                            1,
                            weights.of(
                                    one.score(),
                                    inputs.size() / 2.0 / all.answers().get(one.answer().text()))
                                * audits
                                / inputs.size())))
            .toList();
    double truth = accuracy(inputs);

    List<Interval> runs =
        Stream.generate(
                () ->
                    new ScoredAudits(
                            TASK,
                            all,
                            weighted.stream()
                                .filter(one -> random.nextDouble() < one.chance())
                                .toList())
                        .accuracy())
            .limit(RUNS)
            .toList();

    double coverage =
        runs.stream().filter(run -> run.low() <= truth && truth <= run.high()).count()
            / (double) RUNS;
    System.out.printf(
        "positives %s, scores times %s, %d audits: coverage %.3f%n",
        positives, bias, audits, coverage);
    assertThat(coverage).isGreaterThanOrEqualTo(0.93);
    assertThat(runs.stream().mapToDouble(Interval::value).average().orElseThrow())
        .isCloseTo(truth, within(0.005));
    assertThat(runs.stream().mapToDouble(run -> run.high() - run.low()).average().orElseThrow())
        .isLessThan(2 / Math.sqrt(audits));
  }

  @Test
  void completeLabelsAreExactWithoutAnyAudit() {
    List<Observed> inputs = world(4_000, 0.3, 0.1, new SplittableRandom(2));

    Standing standing = Standing.of(TASK, count(inputs), inputs);

    assertThat(standing.basis()).isEqualTo(Standing.ALL_LABELS);
    assertThat(
            List.of(
                standing.accuracy().value(), standing.accuracy().low(), standing.accuracy().high()))
        .allSatisfy(end -> assertThat(end).isCloseTo(accuracy(inputs), within(1e-12)));
    assertThat(standing.classes())
        .allSatisfy(one -> assertThat(one.recall().low()).isEqualTo(one.recall().high()));
  }

  @Test
  void labelsThatWerePickedAsMistakesGiveNoEstimateAndOnlyTrueBounds() {
    List<Observed> inputs = world(2_000, 0.5, 1, new SplittableRandom(3));
    List<Observed> wrongFirst =
        inputs.stream().sorted(Comparator.comparingDouble(one -> -one.wrong(TASK))).toList();

    Standing few = Standing.of(TASK, count(inputs), wrongFirst.subList(0, 500));
    Standing most = Standing.of(TASK, count(inputs), wrongFirst.subList(0, 1_700));

    assertThat(few.accuracy()).isNull();
    assertThat(few.labelsNeeded()).isEqualTo(30);
    assertThat(few.labelFreeAccuracy()).isCloseTo(accuracy(inputs), within(0.02));
    assertThat(most.basis()).isEqualTo(Standing.MOST_LABELS);
    assertThat(most.accuracy().high()).isCloseTo(accuracy(inputs), within(1e-12));
    assertThat(most.measures().figures()).isEmpty();
  }

  @Test
  void theLabelsThatItSaysAreNeededAreJustEnough() {
    List<Observed> inputs = world(3_000, 0.2, 1, new SplittableRandom(4));
    List<Observed> audits = AuditDraw.of(Classification.UNKNOWN, inputs, 80, 0);
    IntFunction<Standing> after =
        labels ->
            Standing.of(
                TASK,
                count(inputs),
                IntStream.range(0, audits.size())
                    .mapToObj(i -> i < labels ? audits.get(i) : audits.get(i).labeled(""))
                    .toList());

    int needed = after.apply(10).labelsNeeded();

    assertThat(after.apply(10 + needed - 1).accuracy()).isNull();
    assertThat(after.apply(10 + needed).basis()).isEqualTo(Standing.AUDITS);
  }

  @Test
  void aDrawHasItsSizeHoldsSmallerOnesAndStandsForTheBatch() {
    List<Observed> inputs = world(5_000, 0.1, 1, new SplittableRandom(5));

    List<Observed> large = AuditDraw.of(Classification.UNKNOWN, inputs, 1_000, 7);

    assertThat(large)
        .hasSize(1_000)
        .map(Observed::id)
        .startsWith(
            AuditDraw.of(Classification.UNKNOWN, inputs, 100, 7).stream()
                .map(Observed::id)
                .toArray(String[]::new));
    assertThat(large.stream().mapToDouble(one -> 1 / one.chance()).sum())
        .isCloseTo(5_000, within(400.0));
    assertThat(AuditDraw.of(Classification.UNKNOWN, inputs.subList(0, 10), 50, 7))
        .map(Observed::chance)
        .hasSize(10)
        .containsOnly(1.0);
  }

  @Test
  void aFallIsToldFromChance() {
    SplittableRandom random = new SplittableRandom(6);
    BiFunction<Integer, Double, ErrorSample> audits =
        (count, errors) -> {
          ErrorSample sample = new ErrorSample();
          IntStream.range(0, count)
              .forEach(i -> sample.add(1 + i % 3, random.nextDouble() < errors ? 1 : 0));
          return sample;
        };

    assertThat(
            IntStream.range(0, 1_000)
                .filter(
                    run -> AccuracyFall.isReal(audits.apply(200, 0.1), audits.apply(1_400, 0.1)))
                .count())
        .isLessThanOrEqualTo(10);
    assertThat(
            IntStream.range(0, 100)
                .filter(
                    run -> AccuracyFall.isReal(audits.apply(200, 0.3), audits.apply(1_400, 0.1)))
                .count())
        .isGreaterThanOrEqualTo(90);
    ErrorSample withAnUnlabeledWeekend = audits.apply(1_000, 0.05);
    IntStream.range(0, 400).forEach(i -> withAnUnlabeledWeekend.add(2, Double.NaN));
    assertThat(AccuracyFall.isReal(audits.apply(200, 0.3), withAnUnlabeledWeekend)).isTrue();
    assertThat(AccuracyFall.isReal(audits.apply(500_000, 0.105), audits.apply(500_000, 0.1)))
        .as("certain, but too small to matter")
        .isFalse();
  }
}
