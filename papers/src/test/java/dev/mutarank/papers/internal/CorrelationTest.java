package dev.mutarank.papers.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.evaluate.Ordering;
import org.junit.jupiter.api.Test;

class CorrelationTest {
  private static final boolean[] WRONG = {true, true, false, true, false, false, false};

  @Test
  void bothMatchSciPyWhereScoresTie() {
    Correlation both = of(0.9f, 0.8f, 0.8f, 0.4f, 0.3f, 0.3f, 0.1f);
    assertThat(both.pointBiserial()).isCloseTo(0.554658, within(1e-6));
    assertThat(both.spearman()).isCloseTo(0.661438, within(1e-6));
  }

  @Test
  void equalScoresHaveNone() {
    assertThat(of(1, 1, 1, 1, 1, 1, 1)).isEqualTo(new Correlation(Double.NaN, Double.NaN));
  }

  private static Correlation of(float... scores) {
    return Correlation.of(new Ordering(new int[scores.length], scores, WRONG));
  }
}
