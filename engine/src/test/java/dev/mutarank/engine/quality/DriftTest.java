package dev.mutarank.engine.quality;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriftTest {
  private static final int SIMULATIONS = 2_000;

  /** A window of 1,000 inputs, looked at after every hundred, against the one before it. */
  @ParameterizedTest
  @CsvSource({"0.15, 0, 0.02", "0.25, 0.9, 1"})
  void theAlarmFiresOnAShiftAndHardlyEverWithout(double hardShare, double least, double most) {
    SplittableRandom random = new SplittableRandom(1);
    int alarms = 0;
    for (int simulation = 0; simulation < SIMULATIONS; simulation++) {
      Map<String, Moments> baseline = new HashMap<>();
      Map<String, Moments> window = new HashMap<>();
      add(baseline, 1_000, 0.15, random);
      boolean fired = false;
      for (int look = 0; look < 10; look++) {
        add(window, 100, hardShare, random);
        fired |= Drift.of(window, baseline) == Drift.ALARM;
      }
      alarms += fired ? 1 : 0;
    }
    System.out.printf("hard share %.2f: %d alarms%n", hardShare, alarms);

    assertThat((double) alarms / SIMULATIONS).isBetween(least, most);
  }

  @Test
  void fewInputsOrNoKillsRaiseNoAlarm() {
    Map<String, Moments> none = Map.of("model", new Moments(500, 0, 0));

    assertThat(Drift.of(Map.of("model", new Moments(99, 99, 99)), none))
        .isEqualTo(Drift.TOO_FEW_INPUTS);
    assertThat(Drift.of(none, none)).isEqualTo(Drift.STEADY);
  }

  /** A hard input kills about half of the model mutants, and now and then an input mutant. */
  private static void add(
      Map<String, Moments> sums, int inputs, double hardShare, SplittableRandom random) {
    for (int i = 0; i < inputs; i++) {
      boolean hard = random.nextDouble() < hardShare;
      sums.merge(
          "model",
          Moments.of((hard ? 4 + random.nextInt(13) : random.nextInt(2)) / 20.0),
          Moments::plus);
      sums.merge("structure", Moments.of(hard ? random.nextInt(3) / 4.0 : 0), Moments::plus);
      sums.merge("feature", Moments.of(hard && random.nextInt(20) == 0 ? 1 : 0), Moments::plus);
    }
  }
}
