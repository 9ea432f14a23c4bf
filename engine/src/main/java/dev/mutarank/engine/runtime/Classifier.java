package dev.mutarank.engine.runtime;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.Optional;

/** A user's network, as ONNX or TorchScript. Several threads may run it at once. */
public sealed interface Classifier permits OnnxClassifier, ScriptClassifier {
  /**
   * What it gives for one input.
   *
   * @param outputs its logits or probabilities
   * @param hidden what its last layer reads; empty where that cannot be seen
   */
  record Answer(float[] outputs, float[] hidden) {}

  /** Loads a file's bytes; {@code file} names it in errors. */
  static Classifier open(byte[] bytes, String file, Compute compute) {
    return ScriptClassifier.isOne(bytes)
        ? new ScriptClassifier(bytes, file, compute)
        : new OnnxClassifier(
            Ort.parse(bytes, file)
                .orElseThrow(
                    () ->
                        new BadInputException(
                            file
                                + " is cut short, or is neither ONNX nor TorchScript; save it with torch.onnx.export or torch.jit.save, or give its --predictions in place of --model")),
            compute);
  }

  List<Answer> run(Batch given);

  /** The shape of one input, with 0 for a free axis; empty where the file does not say. */
  int[] inputShape();

  /** Whether it reads texts as they are. */
  boolean readsText();

  /**
   * For one input, the last convolution's maps, of shape [maps, height, width], if they can be
   * seen.
   */
  Optional<Tensor> maps(Tensor input);

  /** The gradient of a class's output with respect to those maps, if it has gradients. */
  Optional<Tensor> gradient(Tensor input, int output);
}
