package dev.mutarank.app.internal.doctor;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.runtime.internal.PlacedSession;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.internal.DeviceChoice;
import java.util.List;
import java.util.function.Function;

/** What {@code doctor} tries on a GPU: whether each library gets there, and agrees with the CPU. */
final class GpuNeeds {
  private GpuNeeds() {}

  /** A GPU is optional unless it is named. One that gives wrong results never is. */
  static List<Need> of(String device) {
    // Only the name is checked here, so that a lacking GPU is reported with the rest.
    boolean optional = !new DeviceChoice(device, () -> Integer.MAX_VALUE).insists();
    if (device.equals("cpu")) {
      return List.of();
    }
    String gpu = optional ? "gpu:0" : device;
    Need torch =
        new Need(
            "PyTorch CUDA",
            "graphs, TorchScript and the mutants' networks on a GPU",
            optional,
            "name libtorch 2.7.1 for CUDA 12.8 in PYTORCH_LIBRARY_PATH, and set PYTORCH_FLAVOR=cu128; see docs/reference/gpu.md",
            () -> on(gpu, Compute::deviceName),
            List.of(parity(gpu, TorchSamples.ALL)));
    Need onnx =
        new Need(
            "ONNX CUDA",
            "ONNX networks and the text encoder on a GPU",
            optional,
            PlacedSession.HOW_TO_INSTALL,
            () -> on(gpu, GpuNeeds::loadOnnx),
            List.of(parity(gpu, List.of(OnnxSamples.NETWORK, OnnxSamples.ENCODER))));
    return List.of(
        new Need(
            "CUDA",
            "--device gpu",
            optional,
            "install an NVIDIA driver and CUDA 12.8, with libcudart.so where the loader finds it; see docs/reference/gpu.md",
            () -> find(gpu),
            List.of(torch, onnx)));
  }

  static Need parity(String device, List<Parity> samples) {
    return new Need(
        "Parity",
        "right answers on " + device,
        false,
        "use --device cpu, and check that the driver and the libraries have the versions in docs/reference/gpu.md",
        () ->
            "gaps to the CPU: "
                + on("cpu", cpu -> on(device, other -> Parity.compare(samples, cpu, other))));
  }

  private static String find(String gpu) {
    int count = DeviceChoice.onThisMachine("auto").gpus().getAsInt();
    if (count == 0) {
      throw new BadInputException(
          "no GPU is found, so --device auto chooses the CPU and --device gpu fails");
    }
    return on(gpu, compute -> "%s, of %d".formatted(gpu, count));
  }

  /** A named GPU is used or refused, so a model that runs at all has run there. */
  private static String loadOnnx(Compute compute) {
    int scores = OnnxSamples.NETWORK.work().apply(compute).data().length;
    return "%d scores on %s".formatted(scores, compute.choice().name());
  }

  private static String on(String device, Function<Compute, String> work) {
    try (Compute compute = new Compute(device)) {
      return work.apply(compute);
    }
  }
}
