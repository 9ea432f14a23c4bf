package dev.mutarank.engine.runtime.internal;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.providers.OrtCUDAProviderOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.internal.DeviceChoice;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open ONNX model, and the device that it really runs on: "cpu" or "gpu:N". */
public record PlacedSession(OrtSession session, String device) {
  public static final String HOW_TO_INSTALL =
      "put the jar of com.microsoft.onnxruntime:onnxruntime_gpu:1.21.0 into lib/extra, and install CUDA 12 and cuDNN 9";

  private static final Logger LOG = LoggerFactory.getLogger(PlacedSession.class);
  private static final Pattern HEAVY =
      Pattern.compile(".*(MatMul|Gemm|Conv|Attention).*|Einsum|LSTM|GRU|RNN");

  /** The runtime would give these to the CPU without a word, and copy their operands both ways. */
  private static final Pattern NO_CUDA_KERNEL =
      Pattern.compile("Q(Linear.*|Gemm)|ConvInteger|MatMulIntegerToFloat|DynamicQuantizeLSTM");

  public static PlacedSession open(byte[] model, DeviceChoice choice) {
    return open(model, choice, OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA));
  }

  static PlacedSession open(byte[] bytes, DeviceChoice choice, boolean hasCuda) {
    Supplier<OptionalInt> gpu = () -> choice.gpuFor("ONNX Runtime", hasCuda, HOW_TO_INSTALL);
    // A model that stays on the CPU anyway needs no CUDA build, even if a GPU is named.
    Optional<ModelProto> network =
        choice.insists() || gpu.get().isPresent()
            ? Ort.parse(bytes, "the model").filter(PlacedSession::suitsGpu)
            : Optional.empty();
    if (network.isEmpty()) {
      return onCpu(bytes);
    }
    try {
      return onGpu(FloatProducts.rewrite(network.get()), gpu.get().orElseThrow());
    } catch (OrtException e) {
      String cause = String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
      if (choice.insists()) {
        throw new BadInputException(
            "--device %s: ONNX Runtime cannot load the model there (%s); see 'mutarank doctor', or use --device cpu"
                .formatted(choice.name(), cause),
            e);
      }
      PlacedSession fallback = onCpu(bytes);
      LOG.warn("An ONNX model stays on the CPU, since it does not load on the GPU: {}", cause);
      return fallback;
    }
  }

  /** Networks do. Trees, and the rest of what scikit-learn exports, have no CUDA kernels. */
  static boolean suitsGpu(ModelProto model) {
    List<NodeProto> nodes = model.getGraph().getNodeList();
    return nodes.stream().anyMatch(node -> HEAVY.matcher(node.getOpType()).matches())
        && nodes.stream()
            .noneMatch(
                node ->
                    node.getDomain().equals("ai.onnx.ml")
                        || NO_CUDA_KERNEL.matcher(node.getOpType()).matches());
  }

  private static PlacedSession onCpu(byte[] model) {
    return new PlacedSession(Ort.open(model), "cpu");
  }

  private static PlacedSession onGpu(ModelProto model, int gpu) throws OrtException {
    Ort.environment().setTelemetry(false);
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions();
        OrtCUDAProviderOptions cuda = new OrtCUDAProviderOptions(gpu)) {
      // TF32 keeps 10 bits of a float's 23, which changes answers near a boundary.
      cuda.add("use_tf32", "0");
      // The default times every algorithm again for each size of batch.
      cuda.add("cudnn_conv_algo_search", "HEURISTIC");
      // PyTorch and other models share the device's memory.
      cuda.add("arena_extend_strategy", "kSameAsRequested");
      options.addCUDA(cuda);
      options.setIntraOpNumThreads(1);
      return new PlacedSession(
          Ort.environment().createSession(model.toByteArray(), options), "gpu:" + gpu);
    }
  }
}
