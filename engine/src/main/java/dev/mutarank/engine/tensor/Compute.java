package dev.mutarank.engine.tensor;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.engine.StandardCapabilities;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.Shape;
import ai.djl.util.Utils;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.internal.MissingLibrary;
import dev.mutarank.engine.tensor.internal.DeviceChoice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The device that tensors live on, and the owner of their native memory.
 *
 * <p>An array made inside {@link #scoped} is freed when that call returns. Any other is freed when
 * this object closes. PyTorch loads on first use, so a process that runs no mutant never loads it.
 * Scopes are per thread, so threads may share an instance.
 */
public final class Compute implements AutoCloseable {
  private static final long CACHE_BYTES =
      Math.max(512L << 20, Runtime.getRuntime().maxMemory() / 4);

  /** How PyTorch, CUDA's own libraries and ONNX Runtime say so; none has a type for it. */
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile(
          "out of memory|can't allocate memory|not enough memory|_ALLOC_FAILED|Failed to allocate memory");

  static {
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
  }

  private static final Map<String, Compute> LASTING = new ConcurrentHashMap<>();

  private final String device;
  private final List<AutoCloseable> owned = new ArrayList<>();
  private final List<String> onnxDevices = new ArrayList<>();
  private long cacheBytesLeft;
  private @Nullable NDManager manager;

  /** Takes "auto", "cpu", "gpu" or "gpu:N", and refuses a GPU that the machine lacks. */
  public Compute(String device) {
    this(device, CACHE_BYTES);
  }

  /** As above, with a limit on the bytes that all caches on this device may hold together. */
  public Compute(String device, long cacheBytes) {
    this.device = DeviceChoice.onThisMachine(device).name();
    this.cacheBytesLeft = cacheBytes;
  }

  /** Whether a native library failed for want of memory on its device. */
  public static boolean isOutOfMemory(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(cause -> !(cause instanceof BadInputException))
        .anyMatch(cause -> OUT_OF_MEMORY.matcher(String.valueOf(cause.getMessage())).find());
  }

  /** Runs {@code work} and frees every array that it made and did not {@link #keep}. */
  public <T> T scoped(Supplier<T> work) {
    try (NDScope scope = new NDScope()) {
      scope.suppressNotUsedWarning();
      return work.get();
    }
  }

  /** Lets an array outlive the innermost scope; it is then freed when this object closes. */
  public NDArray keep(NDArray array) {
    NDScope.unregister(array);
    return array;
  }

  /** Closes a native resource of another library when this object closes. */
  public synchronized <T extends AutoCloseable> T own(T resource) {
    owned.add(resource);
    return resource;
  }

  /** The same device, for what all bundles of a process share. Nobody closes it. */
  public Compute lasting() {
    return LASTING.computeIfAbsent(device, Compute::new);
  }

  /** Takes room for a cache, or says that there is none left. */
  public synchronized boolean reserveCache(long bytes) {
    boolean fits = bytes <= cacheBytesLeft;
    cacheBytesLeft -= fits ? bytes : 0;
    return fits;
  }

  /** Gives back what {@link #reserveCache} took. */
  public synchronized void releaseCache(long bytes) {
    cacheBytesLeft += bytes;
  }

  /** A number that a recorded computation may multiply by; see {@link Adam#differentiate}. */
  public NDArray scalar(double value) {
    return manager().create((float) value);
  }

  public NDArray upload(Tensor tensor) {
    return manager()
        .create(tensor.data(), new Shape(Arrays.stream(tensor.shape()).asLongStream().toArray()));
  }

  /** PyTorch's device, such as "cpu" or "gpu:0". Loads PyTorch. */
  public String deviceName() {
    Device chosen = manager().getDevice();
    return chosen.isGpu() ? "gpu:" + chosen.getDeviceId() : "cpu";
  }

  /** What was asked for. The type is internal. */
  public DeviceChoice choice() {
    return DeviceChoice.onThisMachine(device);
  }

  /** Records where an ONNX model runs, for {@link #describe}. */
  public synchronized void noteOnnxOn(String place) {
    if (!onnxDevices.contains(place)) {
      onnxDevices.add(place);
    }
  }

  public synchronized List<String> onnxDevices() {
    return List.copyOf(onnxDevices);
  }

  /** The mutants' device, followed by those of the ONNX models if any runs elsewhere. */
  public synchronized String describe(String place) {
    return onnxDevices.stream().allMatch(place::equals)
        ? place
        : "%s (ONNX on %s)".formatted(place, String.join(" and ", onnxDevices));
  }

  /** What makes arrays on the device. Loads PyTorch. */
  public synchronized NDManager manager() {
    if (manager == null) {
      Engine engine = loadEngine();
      manager = engine.newBaseManager(choose(engine.hasCapability(StandardCapabilities.CUDA)));
    }
    return manager;
  }

  private static Engine loadEngine() {
    if (MissingLibrary.isTablesOnly()) {
      throw MissingLibrary.error("PyTorch");
    }
    String folder = Utils.getEnvOrSystemProperty("PYTORCH_LIBRARY_PATH", "");
    try {
      return Engine.getEngine("PyTorch");
    } catch (EngineException | LinkageError e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new BadInputException(
          "PyTorch's native library did not load (%s); %s"
              .formatted(
                  cause.getMessage(),
                  folder.isEmpty()
                      ? "it unpacks 430 MB into ~/.djl.ai, so free some space or set DJL_CACHE_DIR"
                      : "PYTORCH_LIBRARY_PATH must hold libtorch 2.7.1, and PYTORCH_FLAVOR must say which: cu128 or cpu"),
          e);
    }
  }

  private Device choose(boolean hasCuda) {
    String fix =
        "name a libtorch for CUDA in PYTORCH_LIBRARY_PATH, as docs/reference/gpu.md describes";
    return choice().gpuFor("PyTorch", hasCuda, fix).stream()
        .mapToObj(Device::gpu)
        .findFirst()
        .orElse(Device.cpu());
  }

  @Override
  public synchronized void close() {
    if (manager != null) {
      manager.close();
    }
    try {
      while (!owned.isEmpty()) {
        owned.remove(owned.size() - 1).close();
      }
    } catch (Exception e) {
      throw new IllegalStateException("a native resource did not close", e);
    }
  }
}
