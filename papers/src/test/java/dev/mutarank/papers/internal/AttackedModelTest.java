package dev.mutarank.papers.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.deep.DeepParts;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.image.ImageFormat;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.source.FileIds;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.papers.ImageAttack;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy is refused unless it answers as the model does, so each attack also checks the copy. */
class AttackedModelTest {
  private static final int SIDE = 12;
  private static final ImageFormat.Wishes SCALED_COLOUR =
      new ImageFormat.Wishes(3, 0, 0, false, 2, List.of(0.2f, 1f, 0.5f), List.of(1f, 2f, 4f));

  private final Compute compute = new Compute("cpu");

  @AfterEach
  void close() {
    compute.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cnn.onnx", "one-at-a-time.onnx", "plain.pt", "split.pt"})
  void anExportedModelIsAttacked(String name) {
    assertAttackWorks(bundle(DeepFiles.bytes(name), ImageFormat.Wishes.NONE, true), 3);
  }

  @Test
  void aResidualNetworkWithChannelsLastIsAttacked() {
    OnnxSketch net = new OnnxSketch(SIDE, SIDE, 3);
    String first = net.node("Transpose", "x");
    net.set("perm", 0, 3, 1, 2);
    String maps = net.node("Conv", first, net.weights(4, 3, 3, 3));
    net.set("strides", 2, 1).set("pads", 1, 1, 1, 1);
    String normal =
        net.node(
            "BatchNormalization",
            maps,
            net.positive(4),
            net.weights(4),
            net.weights(4),
            net.positive(4));
    String branch =
        net.node("Conv", net.node("Tanh", normal), net.weights(4, 2, 1, 1), net.weights(4));
    net.set("group", 2);
    String pooled = net.node("AveragePool", net.node("Add", normal, branch));
    net.set("kernel_shape", 3, 3).set("strides", 2, 2).set("pads", 1, 1, 1, 1);
    String whole = net.node("Flatten", net.node("GlobalAveragePool", pooled));
    String reduced = net.node("ReduceMean", net.node("Relu", pooled), net.list(-1, -2));
    net.set("keepdims", 0);
    String both = net.node("Concat", whole, reduced);
    net.set("axis", 1);
    net.node("Softmax", net.node("Gemm", net.node("Dropout", both), net.weights(8, 3)));
    assertAttackWorks(bundle(net.build().toByteArray(), SCALED_COLOUR, false), 3);
  }

  /** PyTorch exports {@code x.view(x.size(0), -1)} as these nodes. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aViewAndALoneOutputAreAttacked(boolean logits) {
    OnnxSketch net = new OnnxSketch(SIDE, SIDE);
    String count = net.node("Gather", net.node("Shape", "x"), net.number(0));
    String shape = net.node("Concat", net.node("Unsqueeze", count, net.list(0)), net.list(-1));
    net.set("axis", 0);
    String centred = net.node("Sub", net.node("Reshape", "x", shape), net.weights(SIDE * SIDE));
    String scaled = net.node("Div", net.node("Mul", centred, net.weights(1)), net.positive(1));
    net.node(
        logits ? "Identity" : "Sigmoid", net.node("MatMul", scaled, net.weights(SIDE * SIDE, 1)));
    assertAttackWorks(bundle(net.build().toByteArray(), ImageFormat.Wishes.NONE, logits), 2);
  }

  @Test
  void anUnknownOperatorIsNamed() {
    OnnxSketch net = new OnnxSketch(SIDE * SIDE);
    net.node("Erf", net.node("MatMul", "x", net.weights(SIDE * SIDE, 3)));
    assertRefused(net, "Erf");
  }

  /** The copy pads all sides as it does the top and the left. */
  @ParameterizedTest
  @ValueSource(strings = {"GlobalAveragePool", "Identity"})
  void aCopyThatDiffersOrFailsIsRefused(String last) {
    OnnxSketch net = new OnnxSketch(1, SIDE, SIDE);
    String maps = net.node("Conv", "x", net.weights(3, 1, 9, 9));
    net.set("pads", 0, 0, 8, 8);
    boolean pools = last.equals("GlobalAveragePool");
    net.node(
        "MatMul",
        net.node("Flatten", net.node(last, maps)),
        net.weights(pools ? 3 : 3 * SIDE * SIDE, 3));
    assertRefused(net, pools ? "gives other answers" : "does not run");
  }

  private void assertRefused(OnnxSketch net, String cause) {
    ImageBundle bundle = bundle(net.build().toByteArray(), ImageFormat.Wishes.NONE, true);
    assertThatThrownBy(() -> AttackedModel.of(bundle, pictures(bundle), compute))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("model.bundle", cause, "TorchScript");
  }

  /** The model itself, and not the copy, must come to doubt the first class. */
  private void assertAttackWorks(ImageBundle bundle, int classes) {
    List<Picture> clean = pictures(bundle);
    Tensor truth = Tensor.vector(2 * classes, i -> i % classes == 0 ? 1 : 0).reshape(2, classes);
    List<Picture> attacked =
        AttackedModel.of(bundle, clean, compute).attack(ImageAttack.FGSM, clean, truth);
    IntStream.range(0, 2)
        .forEach(
            i -> {
              assertThat(attacked.get(i).pixels())
                  .containsExactly(clean.get(i).pixels(), within(0.1001f));
              assertThat(ofFirstClass(bundle, attacked.get(i)))
                  .isLessThan(ofFirstClass(bundle, clean.get(i)));
            });
  }

  private static float ofFirstClass(ImageBundle bundle, Picture picture) {
    float[] outputs = bundle.medium().outputs(List.of(picture)).get(0);
    return Scores.logProbabilities(Scores.doubles(outputs), bundle.settings().logits())[0];
  }

  private static List<Picture> pictures(ImageBundle bundle) {
    int channels = bundle.medium().format().channels();
    SplittableRandom random = new SplittableRandom(0);
    return Stream.generate(() -> Tensor.vector(channels * SIDE * SIDE, i -> random.nextDouble()))
        .limit(2)
        .map(pixels -> new Picture(channels, SIDE, SIDE, pixels.data()))
        .toList();
  }

  private ImageBundle bundle(byte[] model, ImageFormat.Wishes wishes, boolean logits) {
    ImageMedium medium =
        ImageMedium.of(
            Optional.of(new ModelFile("model", model)),
            wishes,
            new ObjectMapper().valueToTree(new float[SIDE][SIDE]),
            false,
            compute,
            Progress.SILENT);
    DeepParts.Naming naming = new DeepParts.Naming(List.of(ImageMedium.NAME), FileIds.PATH);
    return new ImageBundle(
        Path.of("model.bundle"),
        medium,
        new DeepParts.Settings("paper", List.of(), logits, naming));
  }
}
