package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.tensor.Tensor;
import org.junit.jupiter.api.Test;

class UncertaintyScoreTest {
  /** The mean is (0.4, 0.45, 0.15), whose entropy SciPy gives as 0.9197 of the most possible. */
  @Test
  void membersAreAveragedBeforeTheyAreScored() {
    double[] members = {0.7, 0.2, 0.1, 0.1, 0.7, 0.2};
    assertThat(UncertaintyScore.ofMean(Tensor.vector(6, i -> Math.log(members[i])).data(), 3))
        .containsExactly(new float[] {0.55f, 1 - 0.05f, 0.919717f}, within(1e-5f));
  }
}
