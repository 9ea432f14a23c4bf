package dev.mutarank.engine.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.rank.Scorer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstPassTest {
  @Test
  void theDoubtfulKeepTheirScoresAndTheRestAreScoredByConfidence(@TempDir Path folder) {
    Path file = folder.resolve("bundle");
    try (Bundle full = SampleTable.prepare("logistic.onnx", "label", Methods.DEFAULT, file);
        Bundle cheap =
            Bundle.open(
                file, (policy, classes) -> new Policy(policy.decision(), policy.costs(), 0.25))) {
      assertThat(cheap.id()).isEqualTo(full.id());
      List<Features> all = SampleTable.features(full, SampleTable.ROWS);
      List<Features> some = SampleTable.features(cheap, SampleTable.ROWS);
      Map<Boolean, List<Integer>> bySpared =
          IntStream.range(0, all.size())
              .boxed()
              .collect(Collectors.partitioningBy(i -> some.get(i).rivalVotes() < 0));
      assertThat(bySpared.get(false)).hasSizeBetween(174, 176);
      double leastDoubt =
          bySpared.get(false).stream().mapToDouble(i -> all.get(i).doubt()).min().orElseThrow();
      bySpared
          .get(false)
          .forEach(i -> assertThat(some.get(i).values()).containsExactly(all.get(i).values()));
      Scorer scorer = cheap.ranker().load(cheap.featurizer());
      Reasons reasons = new Reasons(cheap.featurizer().layout());
      for (int i : bySpared.get(true)) {
        assertThat(scorer.score(some.get(i)))
            .isCloseTo(all.get(i).doubt(), within(1e-6))
            .isLessThan(leastDoubt + 1e-6);
        assertThat(reasons.line(some.get(i), 0).reason())
            .contains("ran no mutants")
            .doesNotContain("no mutant disagrees");
      }
    }
  }

  @Test
  void aBundleWithoutAPoolRefusesIt() {
    assertThatThrownBy(
            () ->
                new Policy(Decision.TOP, Costs.NONE, 0.5)
                    .check(
                        new Layout(
                            List.of("a", "b"),
                            List.of(new Group("model", Group.Role.MODEL, "", 1)))))
        .hasMessageContaining("--first-pass needs");
  }
}
