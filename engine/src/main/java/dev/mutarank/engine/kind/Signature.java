package dev.mutarank.engine.kind;

/**
 * Builds the number that near duplicates share. Numbers are rounded to a hundredth of their
 * column's spread, so two that are close may still fall on two sides of a step.
 */
public final class Signature {
  /** The signature of an input that is never taken for a duplicate. */
  public static final long NONE = 0;

  private static final int STEPS_PER_SPREAD = 100;

  private long state = 1;

  public Signature add(long value) {
    state = it.unimi.dsi.fastutil.HashCommon.murmurHash3(state + value + 0x9E3779B97F4A7C15L);
    return this;
  }

  public Signature add(String text) {
    for (int i = 0; i < text.length(); i++) {
      add(text.charAt(i));
    }
    return add(~text.length());
  }

  /** Adds a column's value, in units of its spread. One that rounds to zero counts as absent. */
  public Signature addNear(int column, double spreads) {
    long step = Double.isNaN(spreads) ? Long.MIN_VALUE : Math.round(spreads * STEPS_PER_SPREAD);
    return step == 0 ? this : add(column).add(step);
  }

  public long value() {
    return state == NONE ? 1 : state;
  }
}
