package dev.mutarank.engine.runtime.internal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnxruntime.OrtException;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.internal.DeviceChoice;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** The machine is said to have a GPU, on which the runtime's build for CPUs then fails. */
class PlacedSessionTest {
  private static final String NETWORK = "/deep/cnn.onnx";
  private static final String TREE = "/tables/tree.onnx";
  static final String ENCODER = "/all-minilm-l6-v2-q.onnx";

  @Test
  void aNamedGpuThatCannotBeUsedIsAnError() {
    assertThatThrownBy(() -> deviceOf(NETWORK, "gpu", false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("onnxruntime_gpu");
    assertThatThrownBy(() -> deviceOf(NETWORK, "gpu", true))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("cannot load the model there");
  }

  @Test
  void whatStaysOnTheCpuSaysSo() throws IOException, OrtException {
    assertThat(deviceOf(NETWORK, "auto", true)).isEqualTo("cpu");
    assertThat(deviceOf(NETWORK, "cpu", true)).isEqualTo("cpu");
    assertThat(deviceOf(TREE, "gpu", false)).isEqualTo("cpu");
  }

  @Test
  void networksSuitAGpuAndScikitLearnsModelsDoNot() throws IOException {
    assertThat(PlacedSession.suitsGpu(model(NETWORK))).isTrue();
    assertThat(PlacedSession.suitsGpu(model(ENCODER))).isTrue();
    assertThat(PlacedSession.suitsGpu(model(TREE))).isFalse();
    assertThat(PlacedSession.suitsGpu(model("/tables/logistic.onnx"))).isFalse();
  }

  private static String deviceOf(String model, String device, boolean hasCuda)
      throws IOException, OrtException {
    PlacedSession placed =
        PlacedSession.open(model(model).toByteArray(), new DeviceChoice(device, () -> 1), hasCuda);
    placed.session().close();
    return placed.device();
  }

  static ModelProto model(String resource) throws IOException {
    try (InputStream in = requireNonNull(PlacedSessionTest.class.getResourceAsStream(resource))) {
      return ModelProto.parseFrom(in);
    }
  }
}
