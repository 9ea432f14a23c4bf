package dev.mutarank.engine.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AuditSampleTest {
  private static final int SIMULATIONS = 2_000;

  /** Inputs by predicted class, each with its true class. */
  private record Population(List<String[]> inputs, Map<String, Long> counts) {
    static Population of(int size, double[] shares, double[] errors, SplittableRandom random) {
      List<String[]> inputs = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        int predicted = 0;
        for (double left = random.nextDouble() - shares[0]; left > 0; left -= shares[predicted]) {
          predicted++;
        }
        boolean wrong = random.nextDouble() < errors[predicted];
        int label =
            wrong ? (predicted + 1 + random.nextInt(shares.length - 1)) % shares.length : predicted;
        inputs.add(
            new String[] {String.valueOf(predicted).intern(), String.valueOf(label).intern()});
      }
      return new Population(
          inputs,
          inputs.stream().collect(Collectors.groupingBy(input -> input[0], Collectors.counting())));
    }

    double share(Predicate<String[]> among, Predicate<String[]> counted) {
      return (double) inputs.stream().filter(among).filter(counted).count()
          / inputs.stream().filter(among).count();
    }

    /** Labels come for 3% of the inputs at first and for 9% later, so the chances vary. */
    List<AuditSample.Item> audit(SplittableRandom random) {
      AuditRates rates = new AuditRates(0.1, 0.03, AuditRates.Counts.NONE);
      List<AuditSample.Item> items = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        double chance = rates.admit(inputs.get(i)[0]);
        if (random.nextDouble() < chance) {
          items.add(new AuditSample.Item(inputs.get(i)[0], chance, inputs.get(i)[1]));
        }
        if (i % (2 * i < inputs.size() ? 33 : 11) == 10) {
          rates.countLabel();
        }
      }
      return items;
    }
  }

  static Stream<Arguments> populations() {
    return Stream.of(
        Arguments.of(
            "balanced", new double[] {0.25, 0.25, 0.25, 0.25}, new double[] {0.05, 0.1, 0.15, 0.3}),
        Arguments.of("0.5% positives", new double[] {0.996, 0.004}, new double[] {0.002, 0.25}));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("populations")
  void intervalsCoverTheTruthAndTheEstimateIsUnbiased(
      String name, double[] shares, double[] errors) {
    SplittableRandom random = new SplittableRandom(1);
    Population population = Population.of(30_000, shares, errors, random);
    Predicate<String[]> right = input -> input[0].equals(input[1]);
    double truth = population.share(input -> true, right);
    List<AuditSample> samples =
        Stream.generate(() -> new AuditSample(population.counts(), population.audit(random)))
            .limit(SIMULATIONS)
            .toList();
    List<Interval> accuracies =
        samples.stream().flatMap(sample -> sample.accuracy().stream()).toList();
    List<Interval> precisions =
        samples.stream().flatMap(sample -> sample.precision("1").stream()).toList();
    List<Interval> recalls =
        samples.stream().flatMap(sample -> sample.recall("1").stream()).toList();
    double width =
        accuracies.stream().mapToDouble(one -> one.high() - one.low()).average().orElseThrow();
    System.out.printf("%s: coverage %.3f, width %.3f%n", name, coverage(accuracies, truth), width);

    assertThat(accuracies).hasSize(SIMULATIONS);
    assertThat(coverage(accuracies, truth)).isGreaterThanOrEqualTo(0.93);
    assertThat(width).isLessThan(0.15);
    assertThat(accuracies.stream().mapToDouble(Interval::value).average().orElseThrow())
        .isCloseTo(truth, within(0.002));
    assertThat(coverage(precisions, population.share(input -> input[0].equals("1"), right)))
        .isGreaterThanOrEqualTo(0.93);
    assertThat(coverage(recalls, population.share(input -> input[1].equals("1"), right)))
        .isGreaterThanOrEqualTo(0.93);
  }

  @Test
  void auditsComeToATenthOfTheLabelsAndFavourRareClasses() {
    SplittableRandom random = new SplittableRandom(2);
    AuditRates rates = new AuditRates(0.1, 0.01, AuditRates.Counts.NONE);
    double[] expected = new double[2];
    for (int i = 0; i < 1_000_000; i++) {
      int predicted = random.nextDouble() < 0.005 ? 1 : 0;
      expected[predicted] += rates.admit(String.valueOf(predicted));
      if (i % 50 == 0) {
        rates.countLabel();
      }
    }

    assertThat(expected).containsExactly(new double[] {1_000, 1_000}, within(50.0));
  }

  @Test
  void missingLabelsWidenTheIntervalAndThenWithholdIt() {
    IntFunction<Optional<Interval>> withLabels =
        labeled ->
            new AuditSample(
                    Map.of("a", 10_000L),
                    IntStream.range(0, 100)
                        .mapToObj(i -> new AuditSample.Item("a", 0.01, i >= labeled ? "" : "a"))
                        .toList())
                .accuracy();

    assertThat(withLabels.apply(100).orElseThrow().low())
        .isCloseTo(Math.pow(0.025, 0.01), within(1e-6));
    assertThat(withLabels.apply(85).orElseThrow().low()).isLessThan(0.85);
    assertThat(withLabels.apply(70)).isEmpty();
  }

  private static double coverage(List<Interval> intervals, double truth) {
    return intervals.stream()
        .mapToInt(one -> one.low() <= truth && truth <= one.high() ? 1 : 0)
        .average()
        .orElseThrow();
  }
}
