package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.fixtures.DeepFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The hidden commands of docs/papers.md. */
class PaperCommandsTest {
  private static final Path BARS = DeepFiles.path("bars.npy");
  private static final Path STORED =
      Path.of(System.getProperty("mutarank.root"), "papers/src/test/resources/stored");

  @TempDir static Path folder;
  private static Path bundle;
  private static Path truth;

  @BeforeAll
  static void prepare() {
    bundle = folder.resolve("paper.bundle");
    truth = labels("truth.csv", 150, 400);
    Cli.ok(
        "prepare",
        "--model",
        DeepFiles.path("cnn.onnx"),
        "--data",
        BARS,
        "--labels",
        labels("labels.csv", 0, 150),
        "--recipe",
        "paper",
        "--out",
        bundle);
  }

  @Test
  void theyAreOutOfTheMainHelp() {
    assertThat(Cli.ok("--help").out()).doesNotContain("perturb-images", "correlate");
  }

  @Test
  void everyStrategyAndMetaModelGoesWithTheMistakes() {
    String methods =
        "margin,entropy,least-confidence,ensemble-confidence,ensemble-margin,ensemble-entropy,flipout,flipout-confidence,flipout-margin,flipout-entropy,meta-model-margin,meta-model-entropy";
    Map<String, List<Double>> figures = figures(correlate(bundle, BARS, truth, methods));
    assertThat(figures)
        .hasSize(13)
        .allSatisfy((method, own) -> assertThat(own).as(method).allMatch(one -> one > 0));
    assertThat(figures.get("flipout-entropy").get(0)).isEqualTo(figures.get("flipout").get(0));
    assertThat(figures.get("meta-model-entropy")).isNotEqualTo(figures.get("meta-model"));
  }

  @Test
  void anAttackedSetHoldsMoreMistakesThanItsCleanImages() throws IOException {
    Path out = folder.resolve("attacked");
    assertThat(perturb(bundle, BARS, truth, "fgsm,pgd,carlini-wagner", out).out())
        .contains("120 images, of which 30 are clean");
    List<String> lines = Files.readAllLines(out.resolve("labels.csv"));
    Path clean = Files.write(folder.resolve("clean.csv"), lines.subList(0, 31));
    assertThat(lines.get(0)).isEqualTo("id,label,source,change");
    assertThat(lines.get(120))
        .endsWith(lines.get(30).substring(2).replace("none", "carlini-wagner"));
    assertThat(mistakes(out, out.resolve("labels.csv")))
        .isGreaterThan(4 * mistakes(out, clean) + 20);
  }

  @Test
  void theSameSeedWritesTheSameTransformedSet() {
    List<Path> outs = List.of(folder.resolve("first"), folder.resolve("second"));
    outs.forEach(
        out ->
            assertThat(perturb(bundle, BARS, truth, "blur,brightness,shift,rotation", out).out())
                .contains("150 images"));
    assertThat(outs.get(0).resolve("images.npy"))
        .hasSameBinaryContentAs(outs.get(1).resolve("images.npy"));
  }

  @Test
  void badInputIsNamed() throws IOException {
    Path out = folder.resolve("refused");
    perturb(bundle, BARS, truth, "fog", out).assertFailed(2, "carlini-wagner");
    perturb(bundle, BARS, folder.resolve("labels.csv"), "blur", folder)
        .assertFailed(2, "overwrite", "labels.csv");
    Path pictures = Files.createDirectory(folder.resolve("pictures"));
    Files.writeString(pictures.resolve("cut.png"), "no image");
    Path ofCut = Files.writeString(folder.resolve("cut.csv"), "id,label\ncut.png,0\n");
    perturb(bundle, pictures, ofCut, "blur", out).assertFailed(2, "pictures", "cut.png");
    perturb(bundle, pictures, ofCut, "blur", pictures.resolve("set"))
        .assertFailed(2, "input folder");
    perturb(STORED.resolve("format-3-table.bundle"), BARS, truth, "blur", out)
        .assertFailed(2, "format-3-table.bundle", "not for images");
    Path strangers = Files.writeString(folder.resolve("strangers.csv"), "id,label\nx,0\n");
    perturb(bundle, BARS, strangers, "blur", out).assertFailed(2, "strangers.csv", "none of the");
    correlate(bundle, BARS, strangers, "margin").assertFailed(2, "strangers.csv", "no new input");
    correlate(bundle, BARS, labels("one.csv", 200, 201), "margin").assertFailed(2, "both outcomes");
    assertThat(out.resolve("images.npy")).doesNotExist();
  }

  @Test
  void anEarlierReleasesBundleSaysHowToGetTheEnsemblesScores() {
    correlate(
            STORED.resolve("format-3-image.bundle"),
            BARS,
            truth,
            "meta-model-margin,ensemble-margin")
        .assertFailed(2, "ensemble-margin", "--recipe paper");
  }

  private static Path labels(String name, int from, int to) {
    Map<String, String> all = LabelFile.read(DeepFiles.path("bars-labels.npy")).byId();
    CsvOutput.write(
        folder.resolve(name),
        List.of("id", "label"),
        IntStream.range(from, to).mapToObj(i -> List.of("" + i, all.get("" + i))));
    return folder.resolve(name);
  }

  private static Cli perturb(Path prepared, Path inputs, Path labels, String changes, Path out) {
    List<Object> more = List.of("--attack", changes, "--budget", 30, "--out", out);
    return run("perturb-images", prepared, inputs, labels, more);
  }

  private static Cli correlate(Path prepared, Path inputs, Path labels, String methods) {
    return run("correlate", prepared, inputs, labels, List.of("--methods", methods));
  }

  private static Cli run(String name, Path prepared, Path inputs, Path labels, List<Object> more) {
    List<Object> usual =
        List.of(name, "--bundle", prepared, "--inputs", inputs, "--labels", labels);
    return Cli.run(Stream.concat(usual.stream(), more.stream()).toArray());
  }

  private static int mistakes(Path set, Path labels) {
    String out = correlate(bundle, set.resolve("images.npy"), labels, "margin").out();
    return Integer.parseInt(out.replaceFirst("(?s).*wrong on (\\d+).*", "$1"));
  }

  /** Each method's APFD and correlations. */
  private static Map<String, List<Double>> figures(Cli run) {
    assertThat(run.code()).as(run.err()).isZero();
    return run.out()
        .lines()
        .skip(2)
        .map(line -> line.strip().split(" +"))
        .collect(
            Collectors.toMap(
                cells -> cells[0],
                cells -> Arrays.stream(cells).skip(1).map(Double::valueOf).toList()));
  }
}
