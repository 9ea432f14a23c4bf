package dev.mutarank.relations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelTest {
  private static final CodeGraph FIRST =
      new CodeGraph(
          List.of("add", "if", "return"),
          List.of(List.of(0, 1), List.of(1, 2), List.of(0, 2)),
          List.of());
  private static final CodeGraph SECOND =
      new CodeGraph(
          List.of("mul", "if", "assign", "return"),
          List.of(List.of(0, 1), List.of(0, 2), List.of(1, 3), List.of(2, 3)),
          List.of());
  private static final List<Example> CORPUS = Example.corpus();

  @ParameterizedTest
  @CsvSource({"0, 12.875, 10.75, 18.5, 0.9130", "1, 0.875, 1.75, 2.5, 0.4183"})
  void theRandomWalkKernelsWorkedExample(
      int shortest, double both, double first, double second, double normalized) {
    assertThat(Walks.kernel(Walks.sums(FIRST, SECOND), 0.5, shortest)).isEqualTo(both);
    assertThat(Walks.kernel(Walks.sums(FIRST, FIRST), 0.5, shortest)).isEqualTo(first);
    assertThat(Walks.kernel(Walks.sums(SECOND, SECOND), 0.5, shortest)).isEqualTo(second);
    if (shortest == 1) {
      assertThat(Kernel.RANDOM_WALK.matrices(List.of(FIRST, SECOND), 2).get(1)[0][1])
          .isCloseTo(normalized, within(1e-4));
    }
  }

  /**
   * Two ways to lay the fork on itself: one matches both branches, and the other swaps add with
   * mul.
   */
  @Test
  void aSymmetricGraphletCountsEveryIsomorphism() {
    Graphlets fork =
        Graphlets.of(
            new CodeGraph(
                List.of("if", "add", "mul"), List.of(List.of(0, 1), List.of(0, 2)), List.of()));
    assertThat(fork.kernel(fork)).isEqualTo(1.25);
    assertThat(fork.kernel(Graphlets.of(FIRST))).isZero();
  }

  @Property(tries = 15, seed = "1")
  void everyKernelIsSymmetricAndAtMostOne(
      @ForAll Kernel kernel, @ForAll @IntRange(max = 99) int a, @ForAll @IntRange(max = 99) int b) {
    double there =
        kernel.matrices(List.of(CORPUS.get(a).graph(), CORPUS.get(b).graph()), 1).get(0)[1][0];
    assertThat(there)
        .isBetween(0.0, 1 + 1e-9)
        .isCloseTo(
            kernel.matrices(List.of(CORPUS.get(b).graph(), CORPUS.get(a).graph()), 1).get(0)[1][0],
            within(1e-9));
  }

  @Property(tries = 10, seed = "2")
  void relatedFunctionsShareAFold(@ForAll long seed) {
    Learner learner = new Learner(List.of(), CORPUS, Relation.ADDITIVE);
    List<List<Integer>> folds = learner.folds(learner.rows(), 10, seed);
    assertThat(folds.stream().flatMap(List::stream))
        .hasSizeGreaterThanOrEqualTo(100)
        .containsExactlyInAnyOrderElementsOf(learner.rows());
    assertThat(
            folds.stream()
                .flatMap(fold -> fold.stream().map(row -> CORPUS.get(row).family()).distinct()))
        .doesNotHaveDuplicates();
  }

  @Test
  void aucCountsATieAsHalf() {
    assertThat(Learner.judge(new double[] {2, 0}, new double[] {0, -1}))
        .isEqualTo(new Learner.Quality(0.875, 0.75));
  }
}
