package dev.mutarank.engine.runtime;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Opens ONNX models: quietly, without telemetry, and each call on one thread. */
public final class Ort {
  /**
   * The newest file format that the runtime reads; later ones add only types that classifiers do
   * not use.
   */
  public static final long NEWEST_FORMAT = 10;

  private Ort() {}

  public static OrtEnvironment environment() {
    return OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
  }

  public static OrtSession open(byte[] model) {
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      environment().setTelemetry(false);
      options.setIntraOpNumThreads(1);
      return environment().createSession(model, options);
    } catch (OrtException e) {
      throw new BadInputException(
          "ONNX Runtime cannot load the model ("
              + e.getMessage()
              + "); export it with target_opset=21 or lower, or give its --predictions",
          e);
    }
  }

  /** The model in a user's file; empty if the bytes are something else. */
  public static Optional<ModelProto> parse(byte[] bytes, String file) {
    try {
      ModelProto model = ModelProto.parseFrom(bytes);
      if (model.getGraph().getInitializerList().stream()
          .anyMatch(tensor -> tensor.getExternalDataCount() > 0)) {
        throw new BadInputException(
            file
                + " keeps its weights in other files; save it as one, with save_as_external_data=False, or in PyTorch external_data=False");
      }
      return Optional.of(model).filter(parsed -> parsed.getGraph().getNodeCount() > 0);
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }

  /** The inputs that are not weights. */
  public static List<ValueInfoProto> inputs(GraphProto graph) {
    Set<String> constants =
        graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
    return graph.getInputList().stream()
        .filter(input -> !constants.contains(input.getName()))
        .toList();
  }

  /** An output of real numbers, as floats. */
  public static Tensor floats(OnnxTensor tensor) {
    int[] shape = Arrays.stream(tensor.getInfo().getShape()).mapToInt(Math::toIntExact).toArray();
    int size = Math.toIntExact(Tensor.size(shape));
    if (tensor.getInfo().type == OnnxJavaType.DOUBLE) {
      return Tensor.vector(size, tensor.getDoubleBuffer()::get).reshape(shape);
    }
    float[] values = new float[size];
    tensor.getFloatBuffer().get(values);
    return new Tensor(shape, values);
  }
}
