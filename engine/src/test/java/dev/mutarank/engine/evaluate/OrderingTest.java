package dev.mutarank.engine.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Labeled;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.data.Offset;

class OrderingTest {
  private static final Offset<Double> EXACT = within(1e-6);

  @Example
  void theWorkedExample() {
    Ordering order =
        new Ordering(
            new int[] {0, 1, 2, 3, 4},
            new float[] {0.95f, 0.85f, 0.85f, 0.05f, 0.05f},
            new boolean[] {true, false, true, false, false});
    assertThat(order.apfd()).isCloseTo(0.7, EXACT);
    assertThat(order.rauc(5)).isCloseTo(8 / 9.0, EXACT);
    assertThat(order.rauc(2)).isCloseTo(2 / 3.0, EXACT);
    assertThat(order.ceiling()).isCloseTo(0.8, EXACT);
    assertThat(order.pfd(20)).isCloseTo(0.5, EXACT);
    assertThat(order.precision(3)).isCloseTo(2 / 3.0, EXACT);
    assertThat(order.labelsToHalf()).isEqualTo(1);
    assertThat(order.auroc()).isCloseTo(5.5 / 6, EXACT);
    assertThat(order.calibrationError()).isCloseTo((0.05 + 2 * 0.35 + 2 * 0.05) / 5, EXACT);
  }

  @Property(tries = 50, seed = "10")
  void withoutTiesApfdFollowsFromAuroc(@ForAll long seed) {
    Ordering order = calibrated(200, new SplittableRandom(seed));
    double rate = order.mistakes() / 200.0;
    assertThat(order.apfd())
        .isCloseTo((1 - rate) * order.auroc() + rate / 2, EXACT)
        .isLessThanOrEqualTo(order.ceiling());
  }

  @Example
  void theBootstrapIntervalCoversTheTruthAboutAsOftenAsItSays() {
    SplittableRandom random = new SplittableRandom(11);
    // With uniform scores that are the chance of a mistake, the mean mistake is a third of the way
    // down.
    double truth = 2 / 3.0;
    long covered =
        IntStream.range(0, 200)
            .filter(
                trial -> {
                  Ordering order = calibrated(200, random);
                  Estimate apfd =
                      Estimate.of(
                          order.apfd(),
                          new Bootstrap(200, 200, trial)
                              .resamples(order)
                              .mapToDouble(Ordering::apfd)
                              .toArray());
                  return apfd.low() <= truth && truth <= apfd.high();
                })
            .count();
    assertThat(covered).isBetween(178L, 198L);
  }

  @Example
  void resamplesArePaired() {
    Ordering order = calibrated(100, new SplittableRandom(12));
    assertThat(Bootstrap.of(100, 0).gain(order, order)).isEqualTo(new Estimate(0, 0, 0));
  }

  private static Ordering calibrated(int size, SplittableRandom random) {
    List<Labeled> inputs =
        IntStream.range(0, size)
            .mapToObj(
                i -> {
                  float chance = random.nextFloat();
                  return new Labeled(
                      new Features(
                          "i" + i, 0, new float[0], new BitSet(), new float[] {chance}, 1, 0),
                      random.nextFloat() < chance ? 1 : 0,
                      true);
                })
            .toList();
    return Ordering.of(inputs, features -> features.values()[0]);
  }
}
