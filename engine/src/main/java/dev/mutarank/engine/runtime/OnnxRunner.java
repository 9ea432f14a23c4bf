package dev.mutarank.engine.runtime;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Gives a {@link Batch} to an ONNX model in the types that it asks for. Thread-safe. */
public final class OnnxRunner {
  private final OrtSession session;
  private final Map<String, TensorInfo> inputs = new LinkedHashMap<>();

  public OnnxRunner(byte[] model, Compute compute) {
    session = compute.own(Ort.open(model));
    try {
      session
          .getInputInfo()
          .forEach((name, input) -> inputs.put(name, (TensorInfo) input.getInfo()));
    } catch (OrtException | ClassCastException e) {
      throw new BadInputException(
          "the model's inputs are not all tensors; give its --predictions in place of --model", e);
    }
  }

  /** The named outputs, in order. */
  public List<Tensor> run(Batch given, List<String> outputs) {
    Map<String, OnnxTensor> tensors = new HashMap<>();
    try {
      for (Map.Entry<String, TensorInfo> input : inputs.entrySet()) {
        tensors.put(input.getKey(), tensor(given, input.getKey(), input.getValue()));
      }
      try (OrtSession.Result result = session.run(tensors, new LinkedHashSet<>(outputs))) {
        return outputs.stream()
            .map(name -> Ort.floats((OnnxTensor) result.get(name).orElseThrow()))
            .toList();
      }
    } catch (OrtException e) {
      throw new BadInputException(
          "the ONNX model fails on these inputs ("
              + e.getMessage()
              + "); check their kind and size",
          e);
    } finally {
      tensors.values().forEach(OnnxTensor::close);
    }
  }

  private static OnnxTensor tensor(Batch given, String name, TensorInfo input) throws OrtException {
    if (given instanceof Batch.Text text) {
      return OnnxTensor.createTensor(
          Ort.environment(),
          new String[] {text.text()},
          input.getShape().length == 1 ? new long[] {1} : new long[] {1, 1});
    }
    Tensor values =
        given instanceof Batch.Tokens tokens
            ? tokens(tokens.ids(), name, input)
            : ((Batch.Numbers) given).values();
    ByteBuffer buffer =
        ByteBuffer.allocateDirect(values.data().length * input.type.size)
            .order(ByteOrder.nativeOrder());
    if (input.type == OnnxJavaType.FLOAT) {
      buffer.asFloatBuffer().put(values.data());
    } else {
      for (float value : values.data()) {
        switch (input.type) {
          case DOUBLE -> buffer.putDouble(value);
          case INT64 -> buffer.putLong(Math.round(value));
          case INT32 -> buffer.putInt(Math.round(value));
          case UINT8, BOOL -> buffer.put((byte) Math.round(value));
          default ->
              throw new BadInputException(
                  "the model takes " + input.type + "; export it for float32");
        }
      }
    }
    return OnnxTensor.createTensor(
        Ort.environment(),
        buffer.rewind(),
        Arrays.stream(values.shape()).asLongStream().toArray(),
        input.type);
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
