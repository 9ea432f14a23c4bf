package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.Edges;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;

class PerturbationTest {
  private static final Edges EDGES = SampleGraph.graph().edges();
  private static final int[] LABELS =
      IntStream.range(0, SampleGraph.NODES)
          .map(node -> node < 330 ? SampleGraph.classOf(node) : -1)
          .toArray();

  @Property(tries = 40, seed = "9")
  void changesTheAskedShareOfPairsInTheAskedWay(
      @ForAll Perturbation attack, @ForAll long seed, @ForAll @DoubleRange(max = 0.5) double rate) {
    Edges changed = attack.apply(EDGES, LABELS, rate, seed);
    Set<List<Integer>> added = minus(changed, EDGES);
    Set<List<Integer>> removed = minus(EDGES, changed);

    assertThat(added.size() + removed.size()).isEqualTo(Math.round(rate * pairs(EDGES).size()));
    assertThat(changed.oneWayCount()).isZero();
    assertThat(pairs(attack.apply(EDGES, LABELS, rate, seed))).isEqualTo(pairs(changed));
    switch (attack) {
      case RANDOM_ADD -> assertThat(removed).isEmpty();
      case RANDOM_REMOVE -> assertThat(added).isEmpty();
      case RANDOM_FLIP -> assertThat(removed.size()).isLessThanOrEqualTo(2 + added.size() / 5);
      case DICE -> {
        assertThat(added.size() - removed.size()).isBetween(0, 1);
        assertThat(removed)
            .allMatch(
                pair -> LABELS[pair.get(0)] >= 0 && LABELS[pair.get(0)] == LABELS[pair.get(1)]);
        assertThat(added)
            .allMatch(
                pair -> LABELS[pair.get(1)] >= 0 && LABELS[pair.get(0)] != LABELS[pair.get(1)]);
      }
    }
  }

  @Example
  void aFullGraphCannotGainEdges() {
    Edges full = new Edges(2, new int[] {0, 1}, new int[] {1, 0});
    assertThatThrownBy(() -> Perturbation.RANDOM_ADD.apply(full, new int[2], 1, 0))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--rate");
    assertThat(Perturbation.RANDOM_FLIP.apply(full, new int[2], 1, 0).count()).isZero();
  }

  private static Set<List<Integer>> minus(Edges these, Edges those) {
    Set<List<Integer>> pairs = pairs(these);
    pairs.removeAll(pairs(those));
    return pairs;
  }

  private static Set<List<Integer>> pairs(Edges edges) {
    Set<List<Integer>> pairs = new HashSet<>();
    edges.forEach(
        (from, to) -> {
          if (from < to) {
            pairs.add(List.of(from, to));
          }
        });
    return pairs;
  }
}
