package dev.mutarank.engine.graph.internal;

import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.graph.FeatureRow;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An input as dots and lines, which the console draws.
 *
 * @param summary says in words what it shows
 */
public record Drawing(String summary, List<Dot> dots, List<Line> lines) {
  private static final int MOST_FEATURES = 8;

  /**
   * A node. Its place runs from 0 to 1 on both axes.
   *
   * @param name what is written beside it, or an empty text
   * @param about what a person reads who points at it
   * @param group dots of one group share a colour; an empty text is no group
   * @param marked whether it is part of the input, among others that are not
   */
  public record Dot(float x, float y, String name, String about, String group, boolean marked) {}

  /** An edge between two dots, by their places. Its group and mark are as a dot's. */
  public record Line(int from, int to, String group, boolean marked) {}

  /** Such as "1 node" or "1,200 nodes". */
  public static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  /** The first of a node's features that are not zero, in words. */
  public static String describe(FeatureRow row, List<String> names) {
    return IntStream.range(0, Math.min(MOST_FEATURES, row.columns().length))
        .mapToObj(
            i ->
                names.get(row.columns()[i])
                    + (row.values()[i] == 1
                        ? ""
                        : " " + Numbers.wholeForm(Float.toString(row.values()[i]))))
        .collect(Collectors.joining(", "));
  }
}
