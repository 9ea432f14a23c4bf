package dev.mutarank.engine.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolTest {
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
            .opinion(new double[][] {{Math.log(2), 0, -12}}, model);
    assertThat(opinion).containsExactly(new double[] {0.2, 0.1, 0.7}, within(1e-9));
  }
}
