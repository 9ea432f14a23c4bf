package dev.mutarank.engine.novelty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class NoveltyTest {
  /** The small ridge on each covariance is all that may differ. */
  @Test
  void surpriseScoresAgreeWithSciPy() {
    JsonNode expected = DeepFiles.expected("surprise");
    List<JsonNode> queries = expected.get("queries").valueStream().toList();
    Landmarks landmarks =
        new Landmarks(
            NumberArray.of(expected.get("points")).values().rows(),
            IntStream.range(0, 90).map(i -> i % 3).toArray(),
            IntStream.rangeClosed(1, 90).toArray());
    try (Compute compute = new Compute("cpu")) {
      List<float[]> ours =
          new Surprise(landmarks, new Nearest(landmarks, compute))
              .of(
                  queries.stream().map(one -> DeepFiles.floats(one.get("vector"))).toList(),
                  IntStream.range(0, 9).map(i -> i % 3).toArray(),
                  new int[9]);
      for (int i = 0; i < 9; i++) {
        float[] theirs = DeepFiles.floats(queries.get(i).get("scores"));
        assertThat(ours.get(i)[0]).isCloseTo(theirs[0], within(0.02f));
        assertThat(ours.get(i)[1]).isCloseTo(theirs[1], within(0.02f * theirs[1]));
        assertThat(ours.get(i)[2]).isCloseTo(theirs[2], within(1e-4f));
      }
    }
  }

  @Test
  void aLandmarksOwnLabelNeverSpeaksOfIt() {
    Landmarks landmarks =
        new Landmarks(
            List.of(new float[] {0}, new float[] {1}, new float[] {5}),
            new int[] {0, 1, 0},
            new int[] {1, 2, 3});
    try (Compute compute = new Compute("cpu")) {
      Nearest nearest = new Nearest(landmarks, compute);
      assertThat(nearest.votes(List.of(new float[] {1}), new int[] {2}, 2).get(0)[1]).isZero();
      assertThat(
              new Surprise(landmarks, nearest)
                  .of(List.of(new float[] {0}), new int[] {1}, new int[] {1})
                  .get(0)[2])
          .isEqualTo(0.25f);
    }
  }

  @Property(tries = 10, seed = "5")
  void theDetectorFlagsFewFamiliarInputsAndAllFarOnes(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 20) int width) {
    SplittableRandom random = new SplittableRandom(seed);
    Detector detector =
        Detector.fit(
            Tensor.gaussian(random, 3, 2_000, width).rows(), random.ints(2_000, 0, 3).toArray());
    assertThat(
            Tensor.gaussian(random, 3, 1_000, width).rows().stream()
                .filter(one -> detector.strangeness(one) > 1)
                .count())
        .isLessThan(40);
    assertThat(detector.strangeness(Tensor.vector(width, i -> 15).data())).isGreaterThan(1);
  }
}
