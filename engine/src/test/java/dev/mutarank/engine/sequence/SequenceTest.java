package dev.mutarank.engine.sequence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SequenceTest {
  @ParameterizedTest
  @CsvSource({"two-way,FINAL", "tokens,LAST"})
  void sequencesOfManyLengthsInOneBatchGivePyTorchsLogits(String name, Readout readout) {
    List<JsonNode> cases = DeepFiles.expected(name).valueStream().toList();
    try (Compute compute = new Compute("cpu")) {
      SequenceMedium medium =
          SequenceMedium.of(
              Optional.of(ModelFile.read(DeepFiles.path(name + ".safetensors"))),
              readout,
              0.25f,
              cases.get(0).get("sequence"),
              compute,
              Progress.SILENT);
      List<float[]> ours =
          medium.outputs(cases.stream().map(one -> medium.decode(one.get("sequence"))).toList());
      assertThat(Vectors.joined(ours))
          .containsExactly(
              Vectors.joined(
                  cases.stream().map(one -> DeepFiles.floats(one.get("logits"))).toList()),
              within(1e-5f));
      for (String bad : List.of("[]", "[[1,2,3]]", "[1,\"a\"]", "[99]")) {
        assertThatThrownBy(() -> medium.decode(new TextNode(bad)))
            .isInstanceOf(BadInputException.class);
      }
    }
  }

  @Test
  void theThesissWorkedExample() {
    Coverage coverage =
        Coverage.of(
            List.of(
                new Tensor(
                    new int[] {2, 4},
                    new float[] {0.3f, -0.5f, 0.1f, 0.25f, 0, 0.9f, -0.4f, 0.2f})),
            0.25f);
    assertThat(coverage.perStep()).containsExactly(0.5f, 0.5f);
    assertThat(coverage.mean()).isEqualTo(0.5f);
    assertThat(coverage.union()).isEqualTo(0.75f);
  }

  @Property(tries = 50, seed = "3")
  void coverageFallsWithTheThresholdAndNeverPassesItsUnion(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int steps) {
    List<Tensor> layers = List.of(Tensor.gaussian(new SplittableRandom(seed), 0.5, steps, 6));
    Coverage low = Coverage.of(layers, 0.2f);
    assertThat(Coverage.of(layers, 0.6f).mean()).isLessThanOrEqualTo(low.mean());
    assertThat(low.mean()).isLessThanOrEqualTo(low.union() + 1e-6f);
  }
}
