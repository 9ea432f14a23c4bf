package dev.mutarank.app.report;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A line chart, as the coordinates that the report's template draws in SVG. Both axes are shares
 * that start at zero.
 */
record Chart(
    String title,
    String xTitle,
    String yTitle,
    List<Tick> xTicks,
    List<Tick> yTicks,
    List<Line> lines) {
  private static final double LEFT = 58;
  private static final double RIGHT = 440;
  private static final double TOP = 12;
  private static final double BOTTOM = 282;
  private static final int TICKS = 5;

  /**
   * {@code weight} is the share of inputs that a point stands for; it draws a dot where above zero.
   */
  record Point(double x, double y, double weight) {}

  /** {@code style} is a CSS class. */
  record Series(String name, String style, List<Point> points) {}

  record Tick(String at, String label) {}

  record Dot(String x, String y, String radius) {}

  record Line(String name, String style, String points, List<Dot> dots) {}

  /** Draws the points up to {@code xMax}, on a y axis just high enough for them. */
  static Chart of(String title, String xTitle, String yTitle, double xMax, List<Series> series) {
    Predicate<Point> shown = point -> point.x() <= xMax + 1e-9;
    double highest =
        series.stream()
            .flatMap(line -> line.points().stream())
            .filter(shown)
            .mapToDouble(Point::y)
            .max()
            .orElse(1);
    double yMax = Math.max(1, Math.ceil(highest * 4)) / 4;
    Function<Point, Dot> place =
        point ->
            new Dot(
                number(LEFT + (RIGHT - LEFT) * point.x() / xMax),
                number(BOTTOM - (BOTTOM - TOP) * point.y() / yMax),
                number(2.5 + 7 * Math.sqrt(point.weight())));
    List<Line> lines =
        series.stream()
            .map(
                line ->
                    new Line(
                        line.name(),
                        line.style(),
                        line.points().stream()
                            .filter(shown)
                            .map(place)
                            .map(dot -> dot.x() + "," + dot.y())
                            .collect(Collectors.joining(" ")),
                        line.points().stream()
                            .filter(shown)
                            .filter(point -> point.weight() > 0)
                            .map(place)
                            .toList()))
            .toList();
    return new Chart(
        title, xTitle, yTitle, ticks(LEFT, RIGHT, xMax), ticks(BOTTOM, TOP, yMax), lines);
  }

  private static List<Tick> ticks(double from, double to, double max) {
    return IntStream.rangeClosed(0, TICKS)
        .mapToObj(
            i ->
                new Tick(
                    number(from + (to - from) * i / TICKS),
                    Math.round(100 * max * i / TICKS) + "%"))
        .toList();
  }

  private static String number(double value) {
    return MethodTable.format("%.1f", value);
  }
}
