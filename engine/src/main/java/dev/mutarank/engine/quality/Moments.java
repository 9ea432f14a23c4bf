package dev.mutarank.engine.quality;

/** The count, sum and sum of squares of some numbers. */
public record Moments(long count, double sum, double squares) {
  public static final Moments NONE = new Moments(0, 0, 0);

  public static Moments of(double value) {
    return new Moments(1, value, value * value);
  }

  public Moments plus(Moments other) {
    return new Moments(count + other.count, sum + other.sum, squares + other.squares);
  }

  public double mean() {
    return sum / count;
  }

  double variance() {
    return Math.max(0, squares / count - mean() * mean());
  }
}
