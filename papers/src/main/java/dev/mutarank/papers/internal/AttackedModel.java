package dev.mutarank.papers.internal;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValueUtils;
import ai.djl.pytorch.jni.JniUtils;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.image.ImageFormat;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.tensor.internal.HostCopy;
import dev.mutarank.papers.ImageAttack;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A bundle's image model as a function with gradients, from pixels of 0 to 1 to logits. */
final class AttackedModel {
  /** How far a probability may lie from the one that the model gives when it is ranked. */
  private static final double TOLERANCE = 1e-3;

  private static final double SMALLEST_PROBABILITY = 1e-30;

  private final ImageMedium medium;
  private final ImageFormat format;
  private final boolean givesLogits;
  private final Compute compute;
  private final UnaryOperator<NDArray> network;

  private AttackedModel(ImageMedium medium, ModelFile file, boolean givesLogits, Compute compute) {
    this.medium = medium;
    this.givesLogits = givesLogits;
    this.compute = compute;
    format = medium.format();
    network =
        Ort.parse(file.bytes(), file.name())
            .<UnaryOperator<NDArray>>map(model -> new OnnxNetwork(model.getGraph(), compute))
            .orElseGet(() -> script(file, compute));
  }

  /** Refuses a model whose copy does not answer {@code samples} as the model itself does. */
  static AttackedModel of(ImageBundle bundle, List<Picture> samples, Compute compute) {
    ModelFile file =
        bundle
            .medium()
            .modelFile()
            .orElseThrow(
                () ->
                    new BadInputException(
                        bundle.file()
                            + " holds no model to attack; prepare it with --model, or ask only for transformations"));
    try {
      AttackedModel model =
          new AttackedModel(bundle.medium(), file, bundle.settings().logits(), compute);
      model.check(samples);
      return model;
    } catch (BadInputException | EngineException | IllegalArgumentException e) {
      String cause =
          e instanceof BadInputException ? e.getMessage() : "its copy in PyTorch does not run";
      throw new BadInputException(
          "an attack needs the gradients of the model in %s, but %s; prepare the bundle with the model as TorchScript"
              .formatted(bundle.file(), cause),
          e);
    }
  }

  /** {@code truth} has a one at each picture's class. */
  List<Picture> attack(ImageAttack attack, List<Picture> pictures, Tensor truth) {
    return attack.apply(this::logits, stack(pictures), truth, compute).rows().stream()
        .map(pixels -> new Picture(format.channels(), format.height(), format.width(), pixels))
        .toList();
  }

  private NDArray logits(NDArray pixels) {
    NDArray outputs = network.apply(asModelInput(pixels)).reshape(pixels.size(0), -1);
    if (outputs.size(1) == 1) {
      // A lone output is about the second of two classes.
      outputs =
          (givesLogits ? outputs.zerosLike() : outputs.onesLike().sub(outputs)).concat(outputs, 1);
    }
    return givesLogits ? outputs : outputs.add(compute.scalar(SMALLEST_PROBABILITY)).log();
  }

  private NDArray asModelInput(NDArray pixels) {
    NDArray scaled =
        pixels
            .mul(compute.scalar(format.white()))
            .sub(perChannel(format.mean()))
            .div(perChannel(format.std()));
    return switch (format.order()) {
      case CHANNELS_FIRST -> scaled;
      case CHANNELS_LAST -> scaled.transpose(0, 2, 3, 1);
      case ROWS -> scaled.squeeze(1);
      case FLAT -> scaled.reshape(pixels.size(0), -1);
    };
  }

  private NDArray perChannel(List<Float> values) {
    return compute.upload(Tensor.vector(values.size(), values::get).reshape(values.size(), 1, 1));
  }

  private Tensor stack(List<Picture> pictures) {
    return Tensor.stack(
        pictures.stream().map(Picture::pixels).toList(),
        format.channels(),
        format.height(),
        format.width());
  }

  private void check(List<Picture> samples) {
    float[] copied =
        compute.scoped(() -> HostCopy.floats(logits(compute.upload(stack(samples))).softmax(1)));
    double[] own =
        medium.outputs(samples).stream()
            .map(outputs -> Scores.logProbabilities(Scores.doubles(outputs), givesLogits))
            .flatMapToDouble(logs -> Arrays.stream(Scores.doubles(logs)).map(Math::exp))
            .toArray();
    if (copied.length != own.length
        || !IntStream.range(0, own.length)
            .allMatch(i -> Math.abs(own[i] - copied[i]) < TOLERANCE)) {
      throw new BadInputException("its copy in PyTorch gives other answers");
    }
  }

  private static UnaryOperator<NDArray> script(ModelFile file, Compute compute) {
    PtNDManager manager = (PtNDManager) compute.manager();
    try {
      PtSymbolBlock module =
          compute.own(
              JniUtils.loadModule(manager, new ByteArrayInputStream(file.bytes()), true, false));
      JniUtils.enableInferenceMode(module);
      return input -> IValueUtils.forward(module, new NDList(input), true).head();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
