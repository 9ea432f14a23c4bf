package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The expected chances are scikit-learn's, with its default settings. */
class MistakeModelsTest {
  /** One attribute and two kill bits. */
  private static final Rows ROWS =
      new Rows(
          List.of(
              new float[] {0, 0, 1},
              new float[] {0.1f, 0, 0},
              new float[] {0.25f, 1, 0},
              new float[] {0.4f, 0, 0},
              new float[] {0.55f, 1, 1},
              new float[] {0.7f, 1, 0},
              new float[] {0.8f, 0, 1},
              new float[] {1, 1, 1},
              new float[] {0.9f, 1, 0}),
          new boolean[] {false, false, false, false, true, false, true, true, true});

  private static final List<float[]> ASKED =
      List.of(new float[] {0.6f, 1, 1}, new float[] {0.2f, 0, 0}, new float[] {0.85f, 0, 0});

  @Test
  void naiveBayesMatchesScikitLearn() {
    assertChances(NaiveBayes.fit(ROWS), 0.931558, 0.000126, 0.558519);
  }

  @Test
  void nearestNeighboursMatchScikitLearn() {
    assertChances(NearestNeighbours.fit(ROWS, 1), 0.8, 0, 0.4);
  }

  @Test
  void theTreeMatchesScikitLearn() {
    SampleTable.assumeXgboost();
    assertChances(DecisionTree.fit(ROWS), 1, 0, 1);
  }

  @Test
  void naiveBayesGivesThePriorWhereNoFeatureVaries() {
    Rows same = Rows.of(List.of(0, 1, 2, 3), i -> new float[] {1}, i -> i == 0);
    assertThat(NaiveBayes.fit(same).probability(new float[] {1})).isCloseTo(0.25, within(1e-9));
  }

  /** The hidden units are relu(2 - 3 + 0.5) = 0 and relu(4 + 1 - 4) = 1, so the logits are 1, 3. */
  @Test
  void thePerceptronIsTheSoftmaxOfItsLayers() {
    Perceptron network =
        Perceptron.of(
            Map.of(
                "dense0.weight",
                new Tensor(new int[] {1, 2, 2}, new float[] {2, 4, -3, 1}),
                "dense0.bias",
                Tensor.vector(new float[] {0.5f, -4}),
                "dense1.weight",
                new Tensor(new int[] {1, 2, 2}, new float[] {9, 7, 1, 2}),
                "dense1.bias",
                Tensor.vector(new float[] {0, 1})));
    assertThat(network.probability(new float[] {1, 1})).isCloseTo(0.880797, within(1e-6));
    assertThatIOException().isThrownBy(() -> network.check(3));
  }

  @Test
  void aModelOfOtherFeaturesIsRefused() {
    assertThatIOException().isThrownBy(() -> NaiveBayes.fit(ROWS).check(4));
    assertThatIOException().isThrownBy(() -> NearestNeighbours.fit(ROWS, 1).check(70));
  }

  @Property(tries = 100, seed = "1")
  void packedNeighboursAreThoseOfAPlainSort(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 30) int size,
      @ForAll @IntRange(max = 140) int bits) {
    SplittableRandom random = new SplittableRandom(seed);
    Supplier<float[]> row =
        () ->
            Tensor.vector(2 + bits, i -> i < 2 ? random.nextInt(5) / 4.0 : random.nextInt(2))
                .data();
    Rows rows =
        Rows.of(Stream.generate(row).limit(size).toList(), one -> one, one -> random.nextBoolean());
    float[] asked = row.get();
    double expected =
        IntStream.range(0, size)
            .boxed()
            .sorted(
                Comparator.comparingDouble(
                    i -> Vectors.squaredDistance(asked, rows.features().get(i))))
            .limit(5)
            .mapToInt(i -> rows.targets()[i] ? 1 : 0)
            .average()
            .orElseThrow();
    assertThat(NearestNeighbours.fit(rows, 2).probability(asked)).isEqualTo(expected);
  }

  private static void assertChances(MistakeModel model, double... expected) {
    assertThat(ASKED.stream().mapToDouble(model::probability).toArray())
        .containsExactly(expected, within(1e-5));
  }
}
