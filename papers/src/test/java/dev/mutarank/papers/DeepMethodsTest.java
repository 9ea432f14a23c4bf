package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeepMethodsTest {
  private final Compute compute = new Compute("cpu");

  @AfterEach
  void close() {
    compute.close();
  }

  @Test
  void longTestsWorkedExamples() {
    assertThat(LongTestVectors.chunks("a, ".repeat(23), 5))
        .map(chunk -> chunk.split(" ").length)
        .containsExactly(5, 5, 5, 4, 4);
    assertThat(LongTestVectors.chunks("Two\nwords!", 3)).containsExactly("Two", "words", "");
    assertThat(
            Contrast.loss(
                    compute.upload(Tensor.vector(new float[] {1, 1, 3.5f, 3.5f})),
                    compute.upload(Tensor.vector(new float[] {1, 0, 1, 0})),
                    compute)
                .toFloatArray())
        .containsExactly(1, 4, 12.25f, 0);
  }

  @Test
  void theContrastiveNetworkPartsMistakesFromRightAnswers() {
    List<float[]> vectors = Tensor.gaussian(new SplittableRandom(0), 1, 300, 4).rows();
    Contrast contrast =
        Contrast.fit(
            Rows.of(vectors, one -> one, one -> one[0] > 0.5), new SplittableRandom(0), compute);
    float[] wrong = contrast.apply(new float[] {2, 1, 0, 0});
    assertThat(Vectors.squaredDistance(wrong, contrast.apply(new float[] {-1, 1, 0, 0})))
        .isGreaterThan(
            5 * Vectors.squaredDistance(wrong, contrast.apply(new float[] {2, -2, 0, 0})));
  }

  @Test
  void principalComponentsComeInOrderOfVariance() {
    SplittableRandom random = new SplittableRandom(1);
    List<float[]> rows =
        Stream.generate(
                () ->
                    Tensor.vector(
                            30, i -> 7 + random.nextGaussian() * (i == 4 ? 10 : i == 9 ? 3 : 0.1))
                        .data())
            .limit(200)
            .toList();
    Tensor axes = Pca.fit(rows, 2, random, compute).axes();
    assertThat(Math.abs(axes.row(4)[0])).isGreaterThan(0.99f);
    assertThat(Math.abs(axes.row(9)[1])).isGreaterThan(0.99f);
  }

  @ParameterizedTest
  @EnumSource(ImageAttack.class)
  void anAttackFoolsALinearModelWithinItsBounds(ImageAttack attack) {
    NDArray weights =
        compute.upload(new Tensor(new int[] {4, 2}, new float[] {5, 0, 5, 0, 0, 5, 0, 5}));
    Tensor image = new Tensor(new int[] {1, 4}, new float[] {0.52f, 0.52f, 0.5f, 0.5f});
    float[] attacked =
        attack
            .apply(
                images -> images.matMul(weights),
                image,
                new Tensor(new int[] {1, 2}, new float[] {1, 0}),
                compute)
            .data();
    assertThat(attacked).containsExactly(image.data(), within(0.1001f));
    assertThat(attacked[0] + attacked[1]).isLessThan(attacked[2] + attacked[3]);
  }
}
