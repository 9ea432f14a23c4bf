package dev.mutarank.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinearTrainingTest {
  private static final int FOLDS = 5;
  private static final Columns COLUMNS =
      new Columns(
          List.of(
              Column.ofNumbers("size", Map.of("-1", 1, "0", 1, "1", 1)),
              Column.ofCategories("colour", Map.of("blue", 50, "red", 50))),
          2);
  private static final LinearInputs INPUTS = new LinearInputs(COLUMNS, List.of(), 2);

  @Test
  void itLearnsFromNumbersCategoriesAndGaps() {
    LinearStack stack = train(examples());

    for (TableRow row : List.of(row(-1, 0), row(0.5, 0), row(0.5, 1), row(Double.NaN, 0))) {
      assertThat(Math.exp(stack.run(List.of(row)).get(0)[1])).isCloseTo(chance(row), within(0.06));
    }
  }

  @Test
  void aMemberNeverLearnsFromItsOwnFold() {
    TableRow marked = row(0, Double.NaN);
    List<TableRecipe.Example> examples =
        examples().stream()
            .map(one -> one.fold() == 0 ? new TableRecipe.Example(marked, 0, 0) : one)
            .toList();

    float[] scores = train(examples).run(List.of(marked)).get(0);

    assertThat(Math.exp(scores[0])).isLessThan(0.7);
    assertThat(Math.exp(scores[2])).isGreaterThan(0.9);
  }

  private static LinearStack train(List<TableRecipe.Example> examples) {
    return new LinearStack(
        INPUTS, new LinearTraining(INPUTS, Collections.nCopies(FOLDS, examples), 0).members());
  }

  private static List<TableRecipe.Example> examples() {
    Random random = new Random(2);
    return IntStream.range(0, 4_000)
        .mapToObj(
            i -> {
              double size = random.nextInt(4) == 0 ? Double.NaN : random.nextDouble(-1, 1);
              TableRow row = row(size, random.nextInt(2));
              int label = random.nextDouble() < chance(row) ? 1 : 0;
              return new TableRecipe.Example(row, label, i % FOLDS);
            })
        .toList();
  }

  private static double chance(TableRow row) {
    double size = row.values()[0];
    return 1 / (1 + Math.exp(-(Double.isNaN(size) ? -2 : 2 * size) - row.values()[1]));
  }

  private static TableRow row(double size, double colour) {
    return new TableRow(new double[] {size, colour}, List.of("", ""));
  }
}
