package dev.mutarank.engine.table;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Something that must hold between the model's answers on a row and on changed copies of it.
 *
 * @param text as the user wrote it
 * @param watched the class whose probability must not move, or -1 for all
 * @param direction 1 where it may only rise, -1 where it may only fall, and 0 where it must stay
 * @param tolerance how far it may move the wrong way
 */
public record Relation(
    String text,
    Change change,
    List<Integer> columns,
    int watched,
    int direction,
    double tolerance) {
  /** In units of a column's spread. A fault may lie at any distance. */
  private static final double[] STEPS = {0.1, 0.25, 0.5, 1, 2};

  private static final int MOST_CATEGORIES = 8;

  /**
   * How the copies are made. The last six are from Kanewala et al., and treat their columns as one
   * list, in which an empty or zero cell is absent.
   */
  public enum Change {
    RAISING(0),
    LOWERING(0),
    SWAPPING(0),
    PERMUTATIVE(0),
    ADDITIVE(1),
    MULTIPLICATIVE(1),
    INVERTIVE(-1),
    INCLUSIVE(1),
    EXCLUSIVE(-1);

    final int direction;

    Change(int direction) {
      this.direction = direction;
    }
  }

  /** The copies that differ from the row. */
  List<TableRow> followUps(TableRow row, Columns all) {
    int first = columns.get(0);
    Column column = all.get(first);
    double value = row.values()[first];
    List<Integer> present = columns.stream().filter(i -> Math.abs(row.values()[i]) > 0).toList();
    Stream<TableRow> copies =
        switch (change) {
          case RAISING ->
              Arrays.stream(STEPS)
                  .map(step -> value + stride(column, step))
                  .mapToObj(to -> row.with(first, Math.min(Math.max(value, column.highest()), to)));
          case LOWERING ->
              Arrays.stream(STEPS)
                  .map(step -> value - stride(column, step))
                  .mapToObj(to -> row.with(first, Math.max(Math.min(value, column.lowest()), to)));
          case SWAPPING -> others(column, value).mapToObj(other -> row.with(first, other));
          case PERMUTATIVE ->
              IntStream.of(1, columns.size() - 1).distinct().mapToObj(by -> rotated(row, by));
          case ADDITIVE ->
              DoubleStream.of(0.1, 1)
                  .mapToObj(
                      step -> changed(row, columns, i -> row.values()[i] + constant(all, step)));
          case MULTIPLICATIVE ->
              DoubleStream.of(1.1, 2)
                  .mapToObj(factor -> changed(row, columns, i -> row.values()[i] * factor));
          case INVERTIVE -> Stream.of(changed(row, present, i -> 1 / row.values()[i]));
          case INCLUSIVE ->
              columns.stream()
                  .filter(i -> !present.contains(i))
                  .limit(1)
                  .map(i -> row.with(i, Math.max(1, all.get(i).typical())));
          case EXCLUSIVE ->
              present.stream().skip(Math.max(0, present.size() - 1)).map(i -> row.with(i, 0));
        };
    return appliesTo(row)
        ? copies.filter(copy -> !Arrays.equals(copy.values(), row.values())).toList()
        : List.of();
  }

  /**
   * How far the probability moved the wrong way, or 0 within the tolerance. Both are logarithms.
   */
  float violation(float[] before, float[] after) {
    double worst =
        IntStream.range(0, before.length)
            .filter(c -> watched < 0 || c == watched)
            .mapToDouble(c -> Math.exp(after[c]) - Math.exp(before[c]))
            .map(rise -> direction == 0 ? Math.abs(rise) : -direction * rise)
            .max()
            .orElseThrow();
    return worst > tolerance ? (float) worst : 0;
  }

  /**
   * Multiplying raises only what is not negative, and inverting lowers only what is at least one.
   */
  private boolean appliesTo(TableRow row) {
    DoubleStream values = columns.stream().mapToDouble(i -> row.values()[i]);
    return switch (change) {
      case MULTIPLICATIVE, EXCLUSIVE -> values.noneMatch(value -> value < 0);
      case INVERTIVE -> values.noneMatch(value -> value < 1 && value != 0);
      default -> true;
    };
  }

  /** One constant for all columns: small for the narrowest, and whole if any of them is. */
  private double constant(Columns all, double spreads) {
    double least =
        columns.stream().mapToDouble(i -> stride(all.get(i), spreads)).min().orElseThrow();
    return columns.stream().anyMatch(i -> all.get(i).whole()) ? Math.ceil(least) : least;
  }

  private TableRow rotated(TableRow row, int by) {
    return changed(
        row, columns, i -> row.values()[columns.get((columns.indexOf(i) + by) % columns.size())]);
  }

  private static double stride(Column column, double spreads) {
    double stride = spreads * (column.spread() > 0 ? column.spread() : 1);
    return column.whole() ? Math.max(1, Math.rint(stride)) : stride;
  }

  private static DoubleStream others(Column column, double value) {
    int count = column.categories().size();
    return column.type() == Column.Type.CATEGORY
        ? IntStream.range(0, Math.min(count, MOST_CATEGORIES))
            .mapToDouble(i -> (i + (Double.isNaN(value) ? 0 : value + 1)) % count)
        : DoubleStream.of(column.lowest(), column.typical(), column.highest()).distinct();
  }

  private static TableRow changed(TableRow row, List<Integer> places, IntToDoubleFunction value) {
    double[] values = row.values().clone();
    places.forEach(i -> values[i] = value.applyAsDouble(i));
    return new TableRow(values, row.cells());
  }
}
