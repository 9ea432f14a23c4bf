package dev.mutarank.papers;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * MLPrior's ways to alter a table, whose labels stay. Rows are lists of cells, changed in place.
 */
public final class TableChange {
  private static final double NOISY_SHARE = 0.3;

  private TableChange() {}

  /**
   * As often as 30% of the rows, draws a row and a column of numbers, and raises the value by half
   * to all of itself.
   */
  public static void addNoise(
      List<List<String>> rows, List<Integer> columns, SplittableRandom random) {
    List<Integer> numeric =
        columns.stream()
            .filter(
                column ->
                    rows.stream().allMatch(row -> !Double.isNaN(Numbers.parse(row.get(column)))))
            .toList();
    List<Integer> whole =
        numeric.stream()
            .filter(column -> rows.stream().allMatch(row -> row.get(column).matches("-?\\d+")))
            .toList();
    List<Integer> drawn = whole.isEmpty() ? numeric : whole;
    for (int i = 0; i < (int) (NOISY_SHARE * rows.size()); i++) {
      List<String> row = rows.get(random.nextInt(rows.size()));
      int column = drawn.get(random.nextInt(drawn.size()));
      double value = Numbers.parse(row.get(column));
      long added = (long) (value * random.nextDouble(0.5, 1));
      row.set(
          column, new BigDecimal(row.get(column)).add(BigDecimal.valueOf(added)).toPlainString());
    }
  }

  /** Gives a random half of each of a column's two values the other one. */
  public static void swapHalf(List<List<String>> rows, int column, SplittableRandom random) {
    SortedMap<String, List<List<String>>> byValue =
        rows.stream()
            .collect(
                Collectors.groupingBy(row -> row.get(column), TreeMap::new, Collectors.toList()));
    byValue.forEach(
        (value, group) -> {
          String other = value.equals(byValue.firstKey()) ? byValue.lastKey() : byValue.firstKey();
          Seeds.sample(group, group.size() / 2, random).forEach(row -> row.set(column, other));
        });
  }

  /** Gives everyone from 18 to 29 an age from 30 to 59, and the other way round. */
  public static void swapAges(List<List<String>> rows, int column, SplittableRandom random) {
    for (List<String> row : rows) {
      double age = Numbers.parse(row.get(column));
      if (age >= 18 && age < 60) {
        row.set(column, String.valueOf(age < 30 ? random.nextInt(30, 60) : random.nextInt(18, 30)));
      }
    }
  }
}
