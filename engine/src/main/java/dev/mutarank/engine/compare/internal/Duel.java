package dev.mutarank.engine.compare.internal;

import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.quality.internal.Betting;
import dev.mutarank.engine.task.internal.Task;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Bounds the challenger's mean gain on disagreements that come in random order. The bounds hold
 * with 95% confidence at all times at once. A missing label counts against whichever bound is being
 * proved.
 */
public final class Duel {
  public static final String BETTER = "better";
  public static final String WORSE = "worse";
  public static final String UNKNOWN = "not yet known";

  /** Each of the two bounds may fail once in this many duels. */
  private static final double GOAL = 40;

  private static final int STEPS = 400;
  private static final int LONGEST = 50_000;
  private static final double MOST_GAPS = 0.2;

  /** From -1 to 1, or NaN. */
  private final double[] gains;

  private final boolean ordered;

  /** The gains are in units of the largest cost, and NaN where a label is missing. */
  public Duel(double[] inOrder) {
    this(inOrder, true);
  }

  /**
   * Labels that are not {@code ordered} came in an order that is not known, so only all of them
   * together count.
   */
  Duel(double[] inOrder, boolean ordered) {
    this.ordered = ordered;
    int length = 0;
    int gaps = 0;
    for (int i = 0; i < Math.min(ordered ? LONGEST : Integer.MAX_VALUE, inOrder.length); i++) {
      if (Double.isNaN(inOrder[i])) {
        gaps++;
      } else if (gaps <= MOST_GAPS * (i + 1)) {
        length = i + 1;
      }
    }
    gains = Arrays.copyOf(inOrder, length);
  }

  static Duel of(Task task, double unit, List<Paired> inOrder, boolean ordered) {
    return new Duel(
        inOrder.stream()
            .mapToDouble(pair -> pair.isLabeled() ? pair.gain(task) / unit : Double.NaN)
            .toArray(),
        ordered);
  }

  /**
   * How many disagreements it looks at: the longest start of the order of which four fifths have a
   * label.
   */
  int length() {
    return gains.length;
  }

  /** How many of the first {@code seen} have a label. */
  int labels(int seen) {
    return (int) known(seen).count();
  }

  public String verdict() {
    int won = decidedAfter(1);
    int lost = decidedAfter(-1);
    return won < lost ? BETTER : lost < won ? WORSE : UNKNOWN;
  }

  /** After how many disagreements the verdict stood, if there is one. */
  public OptionalInt decidedAfter() {
    return IntStream.of(decidedAfter(1), decidedAfter(-1))
        .filter(seen -> seen <= gains.length)
        .min();
  }

  /** The mean gain with its bounds, for any number of disagreements seen. */
  IntFunction<Interval> intervals() {
    int[] rising = stepTimes(1);
    int[] falling = stepTimes(-1);
    return seen -> {
      double first = bound(rising, seen);
      double second = -bound(falling, seen);
      double low = Math.min(first, second);
      double high = Math.max(first, second);
      return new Interval(
          Math.max(low, Math.min(high, known(seen).average().orElse(0))), low, high);
    };
  }

  private DoubleStream known(int seen) {
    return Arrays.stream(gains, 0, seen).filter(gain -> !Double.isNaN(gain));
  }

  private int decidedAfter(int side) {
    return refutedAfter(values(side), 0.5).orElse(Integer.MAX_VALUE);
  }

  /** When each step up from the worst possible mean was ruled out, for those that were. */
  private int[] stepTimes(int side) {
    double[] values = values(side);
    return IntStream.range(1, STEPS)
        .map(step -> refutedAfter(values, (double) step / STEPS).orElse(-1))
        .takeWhile(seen -> seen > 0)
        .toArray();
  }

  private OptionalInt refutedAfter(double[] values, double claim) {
    if (ordered) {
      return Betting.refutedAfter(values, claim, GOAL);
    }
    return Betting.isRefutedBy(values, claim, GOAL)
        ? OptionalInt.of(values.length)
        : OptionalInt.empty();
  }

  private static double bound(int[] stepTimes, int seen) {
    return 2.0 * Arrays.stream(stepTimes).filter(time -> time <= seen).count() / STEPS - 1;
  }

  /** The gains of the challenger, or with -1 of the champion, on a scale from 0 to 1. */
  private double[] values(int side) {
    return Arrays.stream(gains)
        .map(gain -> Double.isNaN(gain) ? 0 : (1 + side * gain) / 2)
        .toArray();
  }
}
