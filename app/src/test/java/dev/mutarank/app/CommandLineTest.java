package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CommandLineTest {
  @TempDir Path folder;
  private SampleGraph sample;
  private Path out;

  @BeforeEach
  void writeSample() {
    sample = SampleGraph.write(folder);
    out = folder.resolve("out");
  }

  @Test
  void everyCommandHasHelp() {
    for (String command : new CommandLine(Mutarank.class).getSubcommands().keySet()) {
      assertThat(Cli.ok(command, "--help").out()).contains("Usage: mutarank " + command);
    }
  }

  @Test
  void namesAMissingFile() throws IOException {
    Files.delete(sample.labels());
    prepare().assertFailed(2, "labels.csv", "no such file");
  }

  @Test
  void namesATensorOfTheWrongShape() {
    Map<String, Tensor> tensors = Safetensors.read(sample.model());
    tensors.put("conv2.lin.weight", new Tensor(new int[] {3, 5}, new float[15]));
    AtomicFile.write(sample.model(), stream -> Safetensors.write(tensors, stream));
    prepare().assertFailed(2, "model.safetensors", "conv2.lin.weight", "shape");
  }

  @Test
  void namesAnEdgeToAnUnknownNode() throws IOException {
    Files.writeString(folder.resolve("edges.csv"), "source,target\nn1,n2\nn1,ghost\n");
    prepare().assertFailed(2, "edges.csv line 3", "'ghost'");
  }

  @Test
  void namesAFeatureThatIsNotANumber() throws IOException {
    Files.writeString(
        folder.resolve("nodes.csv"), "late,0,0,NaN,0,0,0,0,0,0,0,0,0\n", StandardOpenOption.APPEND);
    prepare().assertFailed(2, "nodes.csv line 362", "'f2'", "'NaN'");
    assertThat(out).doesNotExist();
  }

  @Test
  void namesACorruptBundle() throws IOException {
    Path bundle = sample.prepare(0);
    Files.write(bundle, Arrays.copyOf(Files.readAllBytes(bundle), 5000));
    Cli.run("rank", "--bundle", bundle, "--out", out).assertFailed(2, bundle.toString(), "corrupt");
    Cli.run("run", "--bundle", bundle, "--state-dir", out)
        .assertFailed(2, bundle.toString(), "corrupt");
  }

  @Test
  void namesBadArguments() {
    prepare("--recipe", "nope").assertFailed(2, "'nope'", "default");
    prepare("--device", "tpu").assertFailed(2, "--device");
    Cli.run("queue", "--top", "0").assertFailed(2, "--top");
    Cli.run("run", "--bundle", out, "--roles", "worker").assertFailed(2, "--bootstrap-servers");
    Cli.run(
            "rank",
            "--bundle",
            out,
            "--edges",
            folder.resolve("edges.csv"),
            "--out",
            folder.resolve("edges.csv"))
        .assertFailed(2, "would overwrite");
    prepare("--kill", "statistical").assertFailed(2, "--recipe paper");
    Cli.run("send").assertFailed(2, "--inputs");
    Cli.run(
            "prepare",
            "--model",
            sample.model(),
            "--data",
            folder,
            "--labels",
            sample.labels(),
            "--out",
            sample.labels())
        .assertFailed(2, "would overwrite");
  }

  @Test
  void ranksAListOfIdsOrAChangedGraph() throws IOException {
    Path bundle = sample.prepare(0);
    Cli.ok(
        "rank",
        "--bundle",
        bundle,
        "--out",
        out,
        "--inputs",
        Files.writeString(folder.resolve("ids.txt"), "n300\nn301\n"));
    assertThat(Cli.ranked(out)).map(Ranked::id).containsExactlyInAnyOrder("n300", "n301");

    Cli.ok("rank", "--bundle", bundle, "--out", out);
    List<Ranked> before = Cli.ranked(out);
    Cli.ok(
        "rank",
        "--bundle",
        bundle,
        "--out",
        out,
        "--edges",
        Files.writeString(folder.resolve("none.csv"), "source,target\n"));
    assertThat(Cli.ranked(out)).hasSameSizeAs(before).isNotEqualTo(before);

    Files.writeString(
        folder.resolve("nodes.csv"), "late,1,0,0,1,0,0,0,0,0,0,0,0\n", StandardOpenOption.APPEND);
    Cli.ok("rank", "--bundle", bundle, "--out", out, "--inputs", folder);
    assertThat(Cli.ranked(out)).map(Ranked::id).hasSize(before.size() + 1).contains("late");
  }

  @Test
  void withoutOpenMpItSaysHowToGetItAndGoesOn() throws Exception {
    Path log = folder.resolve("log");
    // These hide the jar's own libraries, and fail to link just as those do without OpenMP.
    for (String library :
        List.of(
            "linux/x86_64/libxgboost4j.so",
            "linux/aarch64/libxgboost4j.so",
            "macos/aarch64/libxgboost4j.dylib",
            "windows/x86_64/xgboost4j.dll")) {
      AtomicFile.write(folder.resolve("broken/lib").resolve(library), stream -> stream.write(0));
    }
    List<String> unloadable = List.of("-Xbootclasspath/a:" + folder.resolve("broken"));
    Process process =
        Cli.spawn(
            log,
            unloadable,
            "prepare",
            "--model",
            sample.model(),
            "--data",
            folder,
            "--labels",
            sample.labels(),
            "--out",
            out,
            "--reference",
            "held-out");
    assertThat(process.waitFor()).as(Files.readString(log)).isZero();
    assertThat(log).content().contains("libgomp", "pooled score").doesNotContain("\tat ");
    try (Bundle bundle = Bundle.open(out)) {
      assertThat(SampleGraph.rank(bundle, Methods.DEFAULT))
          .isEqualTo(SampleGraph.rank(bundle, Methods.POOLED));
    }
  }

  private Cli prepare(Object... more) {
    return Cli.run(
        Stream.concat(
                Stream.of(
                    "prepare",
                    "--model",
                    sample.model(),
                    "--data",
                    folder,
                    "--labels",
                    sample.labels(),
                    "--out",
                    out),
                Stream.of(more))
            .toArray());
  }
}
