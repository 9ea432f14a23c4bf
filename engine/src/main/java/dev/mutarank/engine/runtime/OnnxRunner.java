package dev.mutarank.engine.runtime;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.TensorInfo;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.runtime.internal.OnnxFeeder;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives a {@link Batch} to an ONNX model in the types that it asks for. Thread-safe. */
public final class OnnxRunner {
  private final OnnxFeeder feeder;

  public OnnxRunner(byte[] model, Compute compute) {
    feeder = new OnnxFeeder(model, compute);
  }

  /** The named outputs, in order. */
  public List<Tensor> run(Batch given, List<String> outputs) {
    Map<String, OnnxFeeder.Values> values = new HashMap<>();
    feeder.inputs().forEach((name, input) -> values.put(name, values(given, name, input)));
    try {
      return feeder.run(values, outputs, Ort::floats);
    } catch (OrtException e) {
      throw new BadInputException(
          "the ONNX model fails on these inputs (%s); check their kind and size"
              .formatted(e.getMessage()),
          e);
    }
  }

  private static OnnxFeeder.Values values(Batch given, String name, TensorInfo input) {
    if (given instanceof Batch.Text text) {
      return new OnnxFeeder.Texts(
          input.getShape().length == 1 ? new long[] {1} : new long[] {1, 1},
          new String[] {text.text()});
    }
    Tensor tensor =
        given instanceof Batch.Tokens tokens
            ? tokens(tokens.ids(), name, input)
            : ((Batch.Numbers) given).values();
    return new OnnxFeeder.Floats(
        Arrays.stream(tensor.shape()).asLongStream().toArray(), tensor.data());
  }

  /**
   * The ids, their mask or their segments, as the input's name says; padded where its length is
   * fixed.
   */
  private static Tensor tokens(long[] ids, String name, TensorInfo input) {
    int length = (int) Math.max(ids.length, input.getShape()[input.getShape().length - 1]);
    return Tensor.vector(
            length,
            i -> i >= ids.length || name.contains("type") ? 0 : name.contains("mask") ? 1 : ids[i])
        .reshape(1, length);
  }
}
