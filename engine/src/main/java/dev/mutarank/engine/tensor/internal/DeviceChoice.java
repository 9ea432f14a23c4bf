package dev.mutarank.engine.tensor.internal;

import static dev.mutarank.engine.BadInputException.quote;

import ai.djl.util.cuda.CudaUtils;
import dev.mutarank.engine.BadInputException;
import java.util.OptionalInt;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;

/**
 * What {@code --device} asks for.
 *
 * @param gpus counts the machine's GPUs, and is not asked for "cpu"
 */
public record DeviceChoice(String name, IntSupplier gpus) {
  private static final Pattern NAME = Pattern.compile("auto|cpu|gpu(?::\\d{1,3})?");

  /** Refuses a GPU that the machine lacks. */
  public DeviceChoice {
    if (!NAME.matcher(name).matches()) {
      throw new BadInputException("--device is " + quote(name) + "; use auto, cpu or gpu:N");
    }
    if (name.startsWith("gpu") && indexIn(name) >= gpus.getAsInt()) {
      throw new BadInputException(
          "--device %s: CUDA finds %d GPUs; check the driver and libcudart.so with 'mutarank doctor', or use --device auto"
              .formatted(name, gpus.getAsInt()));
    }
  }

  public static DeviceChoice onThisMachine(String name) {
    return new DeviceChoice(name, CudaUtils::getGpuCount);
  }

  /** Whether the user named a GPU, so that the CPU may not stand in for it. */
  public boolean insists() {
    return name.startsWith("gpu");
  }

  /** The GPU that a library should use, or none for the CPU; {@code fix} gives it a CUDA build. */
  public OptionalInt gpuFor(String library, boolean hasCuda, String fix) {
    if (insists() && !hasCuda) {
      throw new BadInputException(
          "--device %s: this %s has no CUDA; %s, or use --device auto"
              .formatted(name, library, fix));
    }
    return name.equals("cpu") || !hasCuda || gpus.getAsInt() == 0
        ? OptionalInt.empty()
        : OptionalInt.of(indexIn(name));
  }

  private static int indexIn(String name) {
    return name.startsWith("gpu:") ? Integer.parseInt(name.substring("gpu:".length())) : 0;
  }
}
