package dev.mutarank.app.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.tensor.Tensor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** A second CPU stands in for the GPU, and its results are spoilt on their way out. */
class ParityTest {
  private static final List<Parity> SAMPLES =
      Stream.concat(TorchSamples.ALL.stream(), Stream.of(OnnxSamples.NETWORK, OnnxSamples.ENCODER))
          .toList();

  @Test
  void eachSamplePassesWithinItsToleranceAndFailsBeyondIt() {
    for (Parity sample : SAMPLES) {
      assertThat(examine(sample, found -> scaled(found, 1 + sample.tolerance() / 2)))
          .matches(Need.Finding::met)
          .matches(finding -> finding.detail().contains(sample.name()));
      assertThat(examine(sample, found -> scaled(found, 1 + sample.tolerance() * 2)))
          .matches(finding -> !finding.met())
          .matches(finding -> finding.detail().contains(sample.name() + " result differs"));
    }
  }

  @Test
  void oneValueThatIsNoNumberFailsAndSoDoesAnotherShape() {
    Parity sample = TorchSamples.ALL.get(0);
    UnaryOperator<Tensor> withGap =
        found -> {
          found.data()[7] = Float.NaN;
          return found;
        };
    assertThat(examine(sample, withGap).met()).isFalse();
    assertThat(examine(sample, found -> Tensor.vector(found.data())).met()).isFalse();
  }

  @Test
  void anOptionalDeviceThatDisagreesCountsAsMissing() {
    Need wrong = spoilt(OnnxSamples.NETWORK, found -> scaled(found, -1));
    Need device = new Need("CUDA", "speed", true, "none", () -> "found", List.of(wrong));
    StringWriter out = new StringWriter();
    CommandLine command = new CommandLine(new DoctorCommand()).setOut(new PrintWriter(out, true));

    assertThat(DoctorCommand.report(List.of(device), new Terminal(command.getCommandSpec())))
        .isEqualTo(1);
    assertThat(out.toString())
        .containsPattern("MISSING +Parity")
        .contains("differs from the CPU's by 2.0e+00", "fix: use --device cpu");
  }

  private static Need.Finding examine(Parity sample, UnaryOperator<Tensor> fault) {
    return spoilt(sample, fault).examine();
  }

  private static Need spoilt(Parity sample, UnaryOperator<Tensor> fault) {
    AtomicInteger runs = new AtomicInteger();
    Parity spoilt =
        new Parity(
            sample.name(),
            sample.tolerance(),
            sample
                .work()
                .andThen(found -> runs.getAndIncrement() == 0 ? found : fault.apply(found)));
    return GpuNeeds.parity("cpu", List.of(spoilt));
  }

  private static Tensor scaled(Tensor values, double factor) {
    return Tensor.vector(values.data().length, i -> values.data()[i] * factor)
        .reshape(values.shape());
  }
}
