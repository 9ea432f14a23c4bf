package dev.mutarank.engine.table;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Outcome;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Input mutants that move one number down or up by a tenth of its spread, within the reference's
 * range.
 */
record Nudges(Predictor model, List<Integer> columns) {
  private static final int MOST_COLUMNS = 3;
  private static final int MOST_TRIED = 200;
  private static final int SAMPLE = 500;
  private static final double STEP = 0.1;

  /** The few columns whose nudges flip most answers. */
  static List<Integer> choose(Predictor model, List<TableRecipe.Example> examples, long seed) {
    List<TableRow> rows =
        Seeds.sample(examples, SAMPLE, Seeds.stream(seed, "nudges")).stream()
            .map(TableRecipe.Example::row)
            .toList();
    List<float[]> answers = model.of(rows);
    Map<Integer, Long> flips = new TreeMap<>();
    IntStream.range(0, model.columns().required())
        .filter(column -> model.columns().get(column).type() == Column.Type.NUMBER)
        .filter(
            column ->
                model.columns().get(column).highest() - model.columns().get(column).lowest() > 1
                    || !model.columns().get(column).whole())
        .limit(MOST_TRIED)
        .forEach(
            column ->
                flips.put(column, flips(answers, new Nudges(model, List.of(column)).run(rows))));
    return flips.entrySet().stream()
        .filter(column -> column.getValue() > 0)
        .sorted(Map.Entry.<Integer, Long>comparingByValue().reversed())
        .limit(MOST_COLUMNS)
        .map(Map.Entry::getKey)
        .toList();
  }

  Group group() {
    List<String> names =
        columns.stream()
            .map(column -> model.columns().get(column).name())
            .flatMap(name -> Stream.of(name, name))
            .toList();
    return new Group("nudges", Group.Role.MUTANTS, "input", names.size(), names);
  }

  /** Per row, [2 x columns, classes] log-probabilities. */
  List<float[]> run(List<TableRow> rows) {
    int[] changed = columns.stream().flatMapToInt(column -> IntStream.of(column, column)).toArray();
    List<List<TableRow>> variants =
        IntStream.range(0, changed.length)
            .mapToObj(
                i -> rows.stream().map(row -> nudge(row, changed[i], i % 2 == 0 ? -1 : 1)).toList())
            .toList();
    return TableKind.perRow(model.near(rows, variants, changed));
  }

  private TableRow nudge(TableRow row, int index, int direction) {
    Column column = model.columns().get(index);
    double value = row.values()[index];
    double step =
        column.whole() ? Math.max(1, Math.rint(STEP * column.spread())) : STEP * column.spread();
    return row.with(
        index,
        Math.max(
            Math.min(value, column.lowest()),
            Math.min(Math.max(value, column.highest()), value + direction * step)));
  }

  private static long flips(List<float[]> answers, List<float[]> mutants) {
    return IntStream.range(0, answers.size())
        .filter(
            row -> {
              int classes = answers.get(row).length;
              return Outcome.largest(mutants.get(row), 0, classes)
                  != Outcome.largest(mutants.get(row), classes, classes);
            })
        .count();
  }
}
