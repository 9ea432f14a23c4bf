package dev.mutarank.engine.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @Property(tries = 100, seed = "4")
  void chunksDropNothingUpToTheLimit(
      @ForAll @IntRange(max = Encoder.CHUNK * Encoder.MOST_CHUNKS) int length) {
    long[] pieces = LongStream.range(0, length).toArray();
    List<long[]> chunks = Encoder.chunks(pieces);
    assertThat(chunks).allMatch(chunk -> chunk.length <= Encoder.CHUNK);
    assertThat(chunks.stream().flatMapToLong(Arrays::stream).toArray()).isEqualTo(pieces);
  }

  @Test
  void pastTheLimitChunksStillReachTheEnd() {
    List<long[]> chunks = Encoder.chunks(LongStream.range(0, 100_000).toArray());
    assertThat(chunks).hasSize(Encoder.MOST_CHUNKS);
    assertThat(chunks.get(Encoder.MOST_CHUNKS - 1)[0]).isGreaterThan(99_000);
  }

  @Test
  void theEncoderKnowsMeaningAndReadsPastItsWindow() {
    try (Compute compute = new Compute("cpu")) {
      Encoder encoder = new Encoder(compute);
      float[] dog = encoder.embedWhole("The dog barks");
      assertThat(Vectors.squaredDistance(dog, encoder.embedWhole("A puppy is howling")))
          .isLessThan(
              0.7 * Vectors.squaredDistance(dog, encoder.embedWhole("Interest rates rose")));
      String start = "word ".repeat(600);
      assertThat(
              Vectors.squaredDistance(
                  encoder.embedWhole(start + "dog"), encoder.embedWhole(start + "tax")))
          .isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bag.onnx", "bag.pt"})
  void aModelReadsItsOwnTokenizersPieces(String name) {
    try (Compute compute = new Compute("cpu")) {
      TextMedium medium =
          new TextMedium(
              Optional.of(ModelFile.read(DeepFiles.path(name))),
              Optional.of(ModelFile.read(DeepFiles.path("tokenizer.json"))),
              compute);
      assertThat(medium.outputs(List.of("good film indeed")).get(0))
          .containsExactly(DeepFiles.floats(DeepFiles.expected("good film indeed")), within(1e-5f));
    }
  }
}
