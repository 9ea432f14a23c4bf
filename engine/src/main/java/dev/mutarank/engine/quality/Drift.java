package dev.mutarank.engine.quality;

import java.util.Map;

/** Whether a window's kill rates have moved away from those of the windows before it. */
public enum Drift {
  TOO_FEW_INPUTS,
  STEADY,
  ALARM;

  private static final int FEWEST_INPUTS = 100;

  /** Shared among the families. It is low because an open window is looked at many times. */
  private static final double SIGNIFICANCE = 0.002;

  /** In standard deviations. With enough inputs, any change at all would be significant. */
  private static final double SMALLEST_EFFECT = 0.1;

  /** A two-sample z-test per mutant family, on each input's share of killed mutants. */
  public static Drift of(Map<String, Moments> window, Map<String, Moments> baseline) {
    Drift verdict = TOO_FEW_INPUTS;
    for (Map.Entry<String, Moments> family : window.entrySet()) {
      Moments now = family.getValue();
      Moments before = baseline.getOrDefault(family.getKey(), Moments.NONE);
      if (Math.min(now.count(), before.count()) >= FEWEST_INPUTS) {
        if (differ(now, before, SIGNIFICANCE / window.size())) {
          return ALARM;
        }
        verdict = STEADY;
      }
    }
    return verdict;
  }

  private static boolean differ(Moments now, Moments before, double significance) {
    double change = Math.abs(now.mean() - before.mean());
    // Rare kills make either variance alone too small by chance, so the larger one counts.
    double deviation = Math.sqrt(Math.max(now.variance(), before.variance()));
    double z = change / deviation / Math.sqrt(1.0 / now.count() + 1.0 / before.count());
    return change > Math.max(1e-9, SMALLEST_EFFECT * deviation)
        && org.apache.commons.math3.special.Erf.erfc(z / Math.sqrt(2)) < significance;
  }
}
