package dev.mutarank.papers.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.fixtures.SampleCandidates;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Pick;
import dev.mutarank.engine.select.Selector;
import dev.mutarank.engine.select.Selectors;
import java.util.List;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PaperSelectorsTest {
  @Test
  void theStudysWorkedExamples() {
    double[] p = {0.7, 0.2, 0.1};
    assertThat(PaperSelectors.smallest(p)).isEqualTo(0.1);
    assertThat(PaperSelectors.variance(p)).isCloseTo(0.0689, within(1e-4));
    Edges path = new Edges(4, new int[] {0, 1, 2}, new int[] {1, 2, 3}).undirected();
    assertThat(Importance.DEGREE.of(path)).containsExactly(1, 2, 2, 1);
    assertThat(Importance.ECCENTRICITY.of(path)).containsExactly(3, 2, 2, 3);
    assertThat(Importance.BETWEENNESS.of(path)).containsExactly(0, 2, 2, 0);
    assertThat(Importance.CENTER.of(path)).containsExactly(1, 0, 0, 1);
    for (Importance importance : List.of(Importance.EIGENVECTOR, Importance.HITS)) {
      assertThat(importance.of(path)[1] / importance.of(path)[0])
          .isCloseTo((1 + Math.sqrt(5)) / 2, within(0.01));
    }
    assertThat(Importance.PAGERANK.of(path)[0]).isCloseTo(0.1754, within(1e-3));
  }

  @Test
  void withRandomChoiceThereAreTwentyTwo() {
    assertThat(new PaperSelectors().selectors())
        .map(Selector::name)
        .doesNotHaveDuplicates()
        .hasSize(21)
        .contains("k-means++");
  }

  @Property(tries = 25, seed = "1")
  void everySelectorSpendsItsWholeBudgetOnce(
      @ForAll @IntRange(min = 1, max = 40) int count,
      @ForAll @IntRange(min = 1, max = 45) int budget,
      @ForAll Goal goal) {
    Candidates candidates = SampleCandidates.of(count, budget).candidates();
    for (Selector selector : Selectors.forGoal(goal)) {
      List<Pick> picks = selector.pick(candidates, budget, 3);
      assertThat(picks)
          .as(selector.name())
          .isEqualTo(selector.pick(candidates, budget, 3))
          .map(Pick::input)
          .doesNotHaveDuplicates()
          .hasSize(Math.min(count, budget));
      assertThat(picks.stream().mapToDouble(Pick::weight).sum())
          .as(selector.name())
          .isCloseTo(1, within(1e-9));
    }
  }

  @Test
  void wardMergesTheCheapestPair() {
    List<Clustering.Point> points =
        DoubleStream.of(0, 1, 2, 6, 11)
            .mapToObj(at -> new Clustering.Point((int) at, new double[] {at}))
            .toList();
    assertThat(Ward.merge(points, 2)).map(List::size).containsExactlyInAnyOrder(3, 2);
  }
}
