package dev.mutarank.engine.quality;

/** An estimated share, with its 95% interval. */
public record Interval(double value, double low, double high) {
  private static final double TAIL = 0.025;

  /**
   * Clopper and Pearson's interval for a share seen in {@code trials} trials, which need not be
   * whole.
   */
  static Interval binomial(double share, double trials) {
    return new Interval(share, lowest(share, trials), 1 - lowest(1 - share, trials));
  }

  /** The share in a whole, of which this is known for all but the part {@code unknown}. */
  Interval widened(double unknown) {
    return new Interval(value, low * (1 - unknown), high * (1 - unknown) + unknown);
  }

  private static double lowest(double share, double trials) {
    return share * trials < 1e-9
        ? 0
        : new org.apache.commons.math3.distribution.BetaDistribution(
                null, share * trials, (1 - share) * trials + 1)
            .inverseCumulativeProbability(TAIL);
  }
}
