package dev.mutarank.app.internal.prepare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.app.Cli;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.fixtures.SampleGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DryRunTest {
  @Test
  void trainingStopsGrowingAtItsCapAndTheRestDoesNot() {
    KindProvider.Trials job = new KindProvider.Trials(1_000, 10, 100, 5, (size, progress) -> null);
    DryRun.Forecast forecast =
        DryRun.forecast(
            job, 7, new DryRun.Pilot(10, 1, 2, 1_000), new DryRun.Pilot(30, 3, 4, 1_200));
    assertThat(forecast.seconds()).isCloseTo(7 + 10 + 101, within(1e-9));
    assertThat(forecast.heapBytes()).isEqualTo(3 * 10_900);
  }

  @Test
  void itWritesNothingAndStillRefusesBadFiles(@TempDir Path folder) {
    SampleGraph graph = SampleGraph.write(folder);
    Path out = folder.resolve("model.bundle");
    Function<Path, Cli> dryRun =
        labels ->
            Cli.run(
                "prepare",
                "--model",
                graph.model(),
                "--data",
                folder,
                "--labels",
                labels,
                "--out",
                out,
                "--dry-run");
    assertThat(dryRun.apply(graph.labels()).out())
        .containsPattern("should take about \\d+ (s|min) and \\d+\\.\\d GiB");
    assertThat(out).doesNotExist();
    dryRun.apply(folder.resolve("absent.csv")).assertFailed(2, "absent.csv");
  }

  @Test
  void itTakesAndRefusesWhatPrepareDoes(@TempDir Path folder) throws IOException {
    Map<String, String> labels = LabelFile.read(DeepFiles.path("bars-labels.npy")).byId();
    Path some =
        Files.write(
            folder.resolve("labels.csv"),
            Stream.concat(
                    Stream.of("id,label"),
                    labels.keySet().stream()
                        .filter(id -> !labels.get(id).equals("1"))
                        .limit(20)
                        .map(id -> id + "," + labels.get(id)))
                .toList());
    Function<String, Cli> dryRun =
        flag ->
            Cli.run(
                "prepare",
                "--model",
                DeepFiles.path("cnn.onnx"),
                "--data",
                DeepFiles.path("bars.npy"),
                "--labels",
                some,
                "--out",
                folder.resolve("bundle"),
                "--dry-run",
                flag);
    assertThat(dryRun.apply("--seed=0").out()).contains("should take");
    dryRun.apply("--threshold=nonsense").assertFailed(2, "--threshold");
  }
}
