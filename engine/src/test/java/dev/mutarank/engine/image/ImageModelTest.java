package dev.mutarank.engine.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.kind.Agreement;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.Classifier;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageModelTest {
  private final Compute compute = new Compute("cpu");
  private final List<Picture> bars =
      DeepFiles.bars().stream()
          .limit(40)
          .map(entry -> Picture.of(NumberArray.of(entry), new int[0]))
          .toList();
  private final ImageFormat format =
      ImageFormat.of(new int[0], ImageFormat.Wishes.NONE, bars.get(0));

  @AfterEach
  void close() {
    compute.close();
  }

  private Classifier open(String name) {
    return Classifier.open(DeepFiles.bytes(name), name, compute);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cnn.onnx", "one-at-a-time.onnx", "split.pt", "plain.pt"})
  void everyExportGivesPyTorchsProbabilities(String name) {
    Agreement agreement =
        new Agreement(
            DeepFiles.path("cnn.probabilities.csv"),
            TableFiles.AS_THEY_ARE,
            List.of("0", "1", "2"),
            Progress.SILENT);
    List<Classifier.Answer> answers = open(name).run(new Batch.Numbers(format.batch(bars)));
    assertThat(answers).hasSize(40);
    for (int i = 0; i < answers.size(); i++) {
      float[] logs = Scores.logSoftmax(Scores.doubles(answers.get(i).outputs()));
      agreement.compare(String.valueOf(i), Tensor.vector(3, c -> Math.exp(logs[c])).data());
    }
    agreement.conclude();
  }

  @Test
  void theEditedGraphShowsThePenultimateLayer() {
    assertThat(open("cnn.onnx").run(new Batch.Numbers(format.batch(bars))).get(0).hidden())
        .containsExactly(DeepFiles.floats(DeepFiles.expected("hidden")), within(1e-4f));
  }

  @Test
  void gradCamMatchesAutogradAndScoreCamNeedsNoGradients() {
    Map<String, Picture> all = new ActivationMaps(open("split.pt"), format, bars.get(0)).of(1);
    assertThat(all).containsOnlyKeys("Score-CAM", "Grad-CAM", "Grad-CAM++");
    assertThat(all.get("Grad-CAM").pixels())
        .containsExactly(DeepFiles.floats(DeepFiles.expected("gradCam")), within(1e-3f));
    Map<String, Picture> fromOnnx = new ActivationMaps(open("cnn.onnx"), format, bars.get(0)).of(1);
    assertThat(fromOnnx).containsOnlyKeys("Score-CAM");
    assertThat(fromOnnx.get("Score-CAM").pixels())
        .containsExactly(all.get("Score-CAM").pixels(), within(1e-2f));
  }

  @Test
  void aModelThatShowsNothingStillGetsAMapOfTheRightPlace() {
    Picture row = new Picture(1, 12, 12, Tensor.vector(144, i -> i / 12 == 5 ? 0.8 : 0.27).data());
    float[] heat =
        new ActivationMaps(open("plain.pt"), format, row).of(0).get("Score-CAM").pixels();
    assertThat(Outcome.largest(heat, 0, heat.length) / 12).isBetween(4, 6);
  }

  @Test
  void channelsLastAndScalingReachTheModel() {
    Picture picture = new Picture(3, 2, 1, new float[] {0, 1, 0.5f, 0.5f, 1, 0});
    ImageFormat keras =
        ImageFormat.of(
            new int[] {2, 1, 3},
            new ImageFormat.Wishes(0, 0, 0, false, 10, List.of(1f, 2f, 3f), List.of(2f)),
            picture);
    assertThat(keras.batch(List.of(picture)).data())
        .containsExactly(-0.5f, 1.5f, 3.5f, 4.5f, 1.5f, -1.5f);
  }
}
