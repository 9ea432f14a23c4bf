package dev.mutarank.engine.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.engine.PtNDArray;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.internal.DeviceChoice;
import java.lang.reflect.Field;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class DeviceTest {
  @Test
  void readingFromAGpuLeavesNothingAttached() throws ReflectiveOperationException {
    try (Compute compute = new Compute("cpu");
        NDManager gpu = compute.manager().newSubManager(Device.gpu())) {
      NDArray array = posingOn(gpu, compute.upload(Tensor.vector(new float[] {1, 2})));
      for (int read = 0; read < 5; read++) {
        assertThat(compute.scoped(() -> Tensor.of(array)).data()).containsExactly(1, 2);
      }
      assertThat(gpu.toString()).endsWith("Resource size: 1");

      // DJL's own read leaks here, which shows that the array passes for one on a GPU.
      assertThat(compute.scoped(array::toFloatArray)).containsExactly(1, 2);
      assertThat(gpu.toString()).endsWith("Resource size: 2");
    }
  }

  @Test
  void autoTakesTheFirstGpuOnlyWhereTheLibraryCanUseIt() {
    assertThat(gpuOf("auto", 2, true)).hasValue(0);
    assertThat(gpuOf("auto", 2, false)).isEmpty();
    assertThat(gpuOf("auto", 0, true)).isEmpty();
    assertThat(gpuOf("cpu", 2, true)).isEmpty();
  }

  @Test
  void aNamedGpuIsUsedOrRefused() {
    assertThat(gpuOf("gpu", 2, true)).hasValue(0);
    assertThat(gpuOf("gpu:1", 2, true)).hasValue(1);
    assertThatThrownBy(() -> gpuOf("gpu:2", 2, true))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("CUDA finds 2 GPUs");
    assertThatThrownBy(() -> gpuOf("gpu", 2, false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("this library has no CUDA; add it");
    assertThatThrownBy(() -> new Compute("gpu:999")).isInstanceOf(BadInputException.class);
  }

  @Test
  void theDescriptionNamesOnnxModelsThatRunElsewhere() {
    try (Compute compute = new Compute("cpu")) {
      assertThat(compute.describe("gpu:0")).isEqualTo("gpu:0");
      compute.noteOnnxOn("cpu");
      assertThat(compute.describe("cpu")).isEqualTo("cpu");
      assertThat(compute.describe("gpu:0")).isEqualTo("gpu:0 (ONNX on cpu)");
      compute.noteOnnxOn("gpu:0");
      assertThat(compute.describe("gpu:0")).isEqualTo("gpu:0 (ONNX on cpu and gpu:0)");
    }
  }

  private static OptionalInt gpuOf(String name, int gpus, boolean hasCuda) {
    return new DeviceChoice(name, () -> gpus).gpuFor("library", hasCuda, "add it");
  }

  /** DJL asks PyTorch for an array's device only once, and so can be told another. */
  private static NDArray posingOn(NDManager manager, NDArray array)
      throws ReflectiveOperationException {
    Field device = PtNDArray.class.getDeclaredField("device");
    device.setAccessible(true);
    device.set(array, manager.getDevice());
    array.attach(manager);
    return array;
  }
}
