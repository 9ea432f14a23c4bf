package dev.mutarank.engine.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import org.junit.jupiter.api.Test;

class XgboostTest {
  private static final int ROWS = 400;

  @Test
  void exportedTreesScoreAsTheLibraryDoes() throws Exception {
    assumeTrue(Xgboost.isAvailable(), Xgboost.HOW_TO_INSTALL);
    SplittableRandom random = new SplittableRandom(3);
    float[] cells = new float[2 * ROWS];
    float[] margins = new float[ROWS];
    float[] labels = new float[ROWS];
    boolean[] targets = new boolean[ROWS];
    for (int i = 0; i < ROWS; i++) {
      cells[2 * i] = random.nextInt(4);
      cells[2 * i + 1] = random.nextFloat();
      margins[i] = random.nextFloat() - 0.5f;
      targets[i] = cells[2 * i] * cells[2 * i + 1] > 2 * random.nextFloat();
      labels[i] = targets[i] ? 1 : 0;
    }
    List<float[]> rows =
        IntStream.range(0, ROWS).mapToObj(new Tensor(new int[] {ROWS, 2}, cells)::row).toList();
    Trees trees =
        Xgboost.fit(new Rows(rows, targets), margins, 10, Map.of("max_depth", 3)).checked(2);

    DMatrix matrix = new DMatrix(cells, ROWS, 2, Float.NaN);
    matrix.setLabel(labels);
    matrix.setBaseMargin(margins);
    Booster booster =
        XGBoost.train(
            matrix,
            Map.of("max_depth", 3, "objective", "binary:logistic", "nthread", 1),
            10,
            Map.of(),
            null,
            null);
    float[][] expected = booster.predict(matrix, true);
    booster.dispose();
    matrix.dispose();
    for (int i = 0; i < ROWS; i++) {
      assertThat(margins[i] + trees.sum(rows.get(i))).isCloseTo(expected[i][0], within(1e-5));
    }
  }

  @Test
  void refusesATreeThatWouldLoop() {
    Trees loop =
        new Trees(
            List.of(new Trees.Tree(new int[] {0}, new float[] {1}, new int[] {0}, new int[] {0})));
    assertThatThrownBy(() -> loop.checked(1)).isInstanceOf(IOException.class);
  }
}
