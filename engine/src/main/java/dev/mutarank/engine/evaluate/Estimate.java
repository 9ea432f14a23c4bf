package dev.mutarank.engine.evaluate;

import java.util.Arrays;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** A figure with its 95% interval. */
public record Estimate(double value, double low, double high) {

  /** The percentile interval of bootstrap {@code draws}, leaving out those that are NaN. */
  public static Estimate of(double value, double[] draws) {
    Percentile percentile = new Percentile();
    percentile.setData(Arrays.stream(draws).filter(Double::isFinite).toArray());
    return new Estimate(value, percentile.evaluate(2.5), percentile.evaluate(97.5));
  }
}
