package dev.mutarank.engine.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.evaluate.GoalStudy;
import dev.mutarank.engine.fixtures.SampleCandidates;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrataTest {
  private static final Selector STRATIFIED = Selectors.defaultFor(Goal.ACCURACY);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theEstimateIsUnbiasedAndCoveredEvenIfTheScoresMislead(boolean misleading) {
    SampleCandidates sample = SampleCandidates.of(600, 1);
    Candidates honest = sample.candidates();
    Candidates candidates =
        misleading
            ? Candidates.of(
                honest.features(),
                one -> Math.max(0, 0.5 - 9 * one.doubt()),
                honest.layout(),
                Optional.empty())
            : honest;
    double real = IntStream.range(0, 600).filter(sample::isRight).count() / 600.0;
    List<Strata.Accuracy> draws =
        IntStream.range(0, 500)
            .mapToObj(
                seed -> Strata.estimate(STRATIFIED.pick(candidates, 50, seed), sample::isRight))
            .toList();
    assertThat(draws.stream().mapToDouble(Strata.Accuracy::value).average().orElseThrow())
        .isCloseTo(real, within(0.008));
    assertThat(draws.stream().filter(one -> one.low() <= real && real <= one.high()).count())
        .isGreaterThan(460);
  }

  @Test
  void goodScoresBeatRandomSampling() {
    SampleCandidates sample = SampleCandidates.of(600, 2);
    Map<String, List<Double>> errors =
        new GoalStudy(sample.candidates(), sample.truth())
            .accuracy(List.of(STRATIFIED, Selectors.RANDOM), List.of(50), 300)
            .values();
    assertThat(errors.get("stratified").get(0)).isLessThan(0.9 * errors.get("random").get(0));
  }
}
