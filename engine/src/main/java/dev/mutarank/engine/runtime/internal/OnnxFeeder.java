package dev.mutarank.engine.runtime.internal;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.Compute;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** Gives an ONNX model its inputs in the types that it asks for. Thread-safe. */
public final class OnnxFeeder {
  private final OrtSession session;
  private final Map<String, TensorInfo> inputs = new LinkedHashMap<>();

  /** What one input of the model is given, in row-major order. */
  public sealed interface Values {}

  public record Texts(long[] shape, String[] texts) implements Values {}

  /** Numbers in an array, which an input of floats takes in one copy. */
  public record Floats(long[] shape, float[] values) implements Values {}

  /** Numbers, which are rounded for an input that takes whole ones. */
  public record Numbers(long[] shape, IntToDoubleFunction at) implements Values {}

  /** The session lasts as long as {@code compute} is open. */
  public OnnxFeeder(byte[] model, Compute compute) {
    PlacedSession placed = PlacedSession.open(model, compute.choice());
    session = compute.own(placed.session());
    compute.noteOnnxOn(placed.device());
    try {
      session
          .getInputInfo()
          .forEach((name, input) -> inputs.put(name, (TensorInfo) input.getInfo()));
    } catch (OrtException | ClassCastException e) {
      throw new BadInputException(
          "the model's inputs are not all tensors; give its --predictions in place of --model", e);
    }
  }

  public Map<String, TensorInfo> inputs() {
    return inputs;
  }

  public Collection<NodeInfo> outputs() {
    try {
      return session.getOutputInfo().values();
    } catch (OrtException e) {
      throw new IllegalStateException("a model that loads describes itself", e);
    }
  }

  /** The named outputs in order, as {@code copy} takes them out of native memory. */
  public <R> List<R> run(
      Map<String, Values> given, List<String> outputs, Function<OnnxTensor, R> copy)
      throws OrtException {
    Map<String, OnnxTensor> tensors = new HashMap<>();
    try {
      for (Map.Entry<String, Values> input : given.entrySet()) {
        tensors.put(
            input.getKey(),
            tensor(input.getValue(), requireNonNull(inputs.get(input.getKey())).type));
      }
      try (OrtSession.Result result = session.run(tensors, new LinkedHashSet<>(outputs))) {
        return outputs.stream()
            .map(name -> copy.apply((OnnxTensor) result.get(name).orElseThrow()))
            .toList();
      }
    } finally {
      tensors.values().forEach(OnnxTensor::close);
    }
  }

  private static OnnxTensor tensor(Values values, OnnxJavaType type) throws OrtException {
    if (values instanceof Texts texts) {
      return OnnxTensor.createTensor(Ort.environment(), texts.texts(), texts.shape());
    }
    if (values instanceof Floats floats) {
      return type == OnnxJavaType.FLOAT
          ? OnnxTensor.createTensor(
              Ort.environment(), FloatBuffer.wrap(floats.values()), floats.shape())
          : tensor(new Numbers(floats.shape(), i -> floats.values()[i]), type);
    }
    Numbers numbers = (Numbers) values;
    int count = Math.toIntExact(Arrays.stream(numbers.shape()).reduce(1, Math::multiplyExact));
    ByteBuffer buffer = ByteBuffer.allocateDirect(count * type.size).order(ByteOrder.nativeOrder());
    for (int i = 0; i < count; i++) {
      double value = numbers.at().applyAsDouble(i);
      switch (type) {
        case FLOAT -> buffer.putFloat((float) value);
        case FLOAT16 ->
            buffer.putShort(ai.onnxruntime.platform.Fp16Conversions.floatToFp16((float) value));
        case DOUBLE -> buffer.putDouble(value);
        case INT64 -> buffer.putLong(Math.round(value));
        case INT32 -> buffer.putInt((int) Math.round(value));
        case BOOL, INT8, UINT8 -> buffer.put((byte) Math.round(value));
        default ->
            throw new BadInputException(
                "the model takes values of type " + type + "; export it for float32");
      }
    }
    return OnnxTensor.createTensor(Ort.environment(), buffer.flip(), numbers.shape(), type);
  }
}
