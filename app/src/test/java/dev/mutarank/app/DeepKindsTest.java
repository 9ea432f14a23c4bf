package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.picture.PictureCodec;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.streams.kafka.Topic;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Images, texts and sequences, from a user's files to the queue. */
class DeepKindsTest {
  @TempDir static Path folder;
  private static Path images;
  private static Path labels;
  private static Path bundle;

  /**
   * The first 150 images are the reference. The rest lie in a folder, with one that is like none of
   * them.
   */
  @BeforeAll
  static void prepareImages() throws IOException {
    Map<String, String> truth = LabelFile.read(DeepFiles.path("bars-labels.npy")).byId();
    labels = folder.resolve("labels.csv");
    CsvOutput.write(
        labels,
        List.of("id", "label"),
        IntStream.range(0, 150).mapToObj(i -> List.of("" + i, truth.get("" + i))));
    CsvOutput.write(
        folder.resolve("truth.csv"),
        List.of("id", "label"),
        IntStream.range(150, 400).mapToObj(i -> List.of(i + ".png", truth.get("" + i))));
    images = Files.createDirectory(folder.resolve("images"));
    List<byte[]> bars = DeepFiles.bars();
    for (int i = 150; i < 400; i++) {
      Files.write(
          images.resolve(i + ".png"),
          PictureCodec.encode(Picture.of(NumberArray.of(bars.get(i)), new int[0]), "png"));
    }
    Files.write(
        images.resolve("stranger.jpg"),
        PictureCodec.encode(
            new Picture(1, 12, 12, Tensor.vector(144, i -> (i / 12 + i) % 2).data()), "jpeg"));
    Files.writeString(images.resolve(".DS_Store"), "x");
    bundle = prepare("cnn.onnx", "--check", DeepFiles.path("cnn.probabilities.csv"));
  }

  private static Path prepare(String model, Object... more) {
    Path out = folder.resolve(model + more.length + ".bundle");
    Cli.ok(
        Stream.concat(
                Stream.of(
                    "prepare",
                    "--model",
                    DeepFiles.path(model),
                    "--data",
                    DeepFiles.path("bars.npy"),
                    "--labels",
                    labels,
                    "--out",
                    out),
                Stream.of(more))
            .toArray());
    return out;
  }

  private static List<Ranked> rank(Path prepared, Path inputs, Object... more) {
    Path out = folder.resolve("ranked.csv");
    Cli.ok(
        Stream.concat(
                Stream.of("rank", "--bundle", prepared, "--inputs", inputs, "--out", out),
                Stream.of(more))
            .toArray());
    return Cli.ranked(out);
  }

  private static Map<String, Double> evaluate(
      Path prepared, Path inputs, Path truth, Object... more) throws IOException {
    Cli.ok(
        Stream.concat(
                Stream.of(
                    "evaluate",
                    "--bundle",
                    prepared,
                    "--inputs",
                    inputs,
                    "--labels",
                    truth,
                    "--report",
                    folder,
                    "--goals",
                    "mistakes"),
                Stream.of(more))
            .toArray());
    return new ObjectMapper()
        .readTree(folder.resolve("report.json").toFile())
        .get("methods")
        .valueStream()
        .collect(
            Collectors.toMap(
                method -> method.get("name").asText(),
                method -> method.at("/measures/apfd/value").asDouble()));
  }

  /** The Base64 of each image in the last report whose caption starts with {@code caption}. */
  private static List<String> figures(String caption) throws IOException {
    return Pattern.compile("alt=\"" + Pattern.quote(caption) + "[^\"]*\" src=\"[^,]*,([^\"]+)")
        .matcher(Files.readString(folder.resolve("report.html")))
        .results()
        .map(found -> found.group(1).replace("&#61;", "="))
        .toList();
  }

  /** Many different maps must glow. A map is blank where the model finds nothing of its class. */
  private static void assertHeatMapsAreDrawn(String method) throws IOException {
    List<String> maps = figures(method + " for ");
    assertThat(maps).hasSizeGreaterThanOrEqualTo(figures("The image").size());
    Set<String> glowing = new HashSet<>();
    for (String map : maps) {
      BufferedImage image = ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(map)));
      IntSummaryStatistics glow =
          Arrays.stream(
                  image.getRGB(
                      0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
              .map(rgb -> (rgb >> 16 & 255) - (rgb & 255))
              .summaryStatistics();
      if (glow.getMax() - glow.getMin() > 50) {
        glowing.add(map);
      }
    }
    assertThat(glowing).as(method).hasSizeGreaterThan(maps.size() / 3);
  }

  /** How far down the last report's chart each point of the named line is drawn. */
  private static List<Double> depths(String line) throws IOException {
    Matcher points =
        Pattern.compile("<title>" + line + "</title><polyline points=\"([^\"]+)")
            .matcher(Files.readString(folder.resolve("report.html")));
    assertThat(points.find()).as(line).isTrue();
    return Pattern.compile(" ")
        .splitAsStream(points.group(1))
        .map(point -> Double.valueOf(point.substring(point.indexOf(',') + 1)))
        .toList();
  }

  /** A random order has an APFD of about 0.5. The margins allow for other processors. */
  @Test
  void imagesAreRankedAndTheirConfusionsShown() throws IOException {
    Map<String, Double> apfd = evaluate(bundle, images, folder.resolve("truth.csv"));
    double confidence = apfd.get("least-confidence");
    assertThat(confidence).isGreaterThan(0.7);
    assertThat(List.of("default", "meta-model", "variation"))
        .allSatisfy(
            method -> assertThat(apfd.get(method)).as(method).isGreaterThan(confidence - 0.03));
    assertThat(List.of("mus", "dsa", "mcp"))
        .allSatisfy(method -> assertThat(apfd.get(method)).as(method).isGreaterThan(0.65));
    assertThat(apfd.get("lsa")).isGreaterThan(0.57);
    assertHeatMapsAreDrawn("Score-CAM");
  }

  @Test
  void thePaperRecipeHasFlipoutAndMayUseTheVae() throws IOException {
    Path paper = prepare("split.pt", "--recipe", "paper", "--detector", "vae");
    Map<String, Double> apfd = evaluate(paper, images, folder.resolve("truth.csv"));
    assertThat(apfd.get("meta-model")).isGreaterThan(0.7);
    assertThat(apfd.get("variation")).isGreaterThan(0.7);
    assertThat(apfd.get("flipout")).isGreaterThan(0.58);
    assertHeatMapsAreDrawn("Grad-CAM");
    assertHeatMapsAreDrawn("Grad-CAM++");
    assertThat(figures("Grad-CAM++ for ")).isNotEqualTo(figures("Grad-CAM for "));
    assertThat(rank(paper, images, "--lane", "unfamiliar"))
        .map(Ranked::id)
        .contains("stranger.jpg")
        .hasSizeLessThan(40);
  }

  /**
   * This model's mistakes activate fewer neurons than its right answers, so the published order,
   * with the highest coverage first, is worse than chance here.
   */
  @Test
  void sequencesAreRankedAndGetACoverageSweep() throws IOException {
    Path recurrent =
        prepare("rows.safetensors", "--check", DeepFiles.path("rows.probabilities.csv"));
    Map<String, Double> apfd =
        evaluate(recurrent, DeepFiles.path("bars.npy"), DeepFiles.path("bars-labels.npy"));
    assertThat(apfd.get("default")).isGreaterThan(apfd.get("least-confidence") + 0.05);

    JsonNode sweep =
        new ObjectMapper().readTree(folder.resolve("report.json").toFile()).get("coverage");
    assertThat(sweep)
        .allSatisfy(
            step ->
                assertThat(step.get("meanOnRight").asDouble())
                    .isGreaterThan(step.get("meanOnWrong").asDouble())
                    .isLessThan(step.get("unionOnRight").asDouble()))
        .filteredOn(step -> step.get("threshold").asDouble() == 0.25)
        .singleElement()
        .satisfies(
            step ->
                assertThat(step.get("apfd").asDouble())
                    .isCloseTo(apfd.get("coverage"), within(0.01)));
    for (String share : List.of("per step", "cumulative")) {
      List<Double> right = depths(share + ", right answers");
      List<Double> wrong = depths(share + ", mistakes");
      assertThat(List.of(right, wrong))
          .allSatisfy(line -> assertThat(line).hasSize(sweep.size()).isSorted());
      assertThat(wrong.get(sweep.size() - 1)).isGreaterThan(right.get(sweep.size() - 1));
    }
  }

  @Test
  void classFoldersAreLabelsAndStrayFilesAreNamed(@TempDir Path sorted) throws IOException {
    for (int i = 150; i < 180; i++) {
      Files.copy(
          images.resolve(i + ".png"),
          Files.createDirectories(sorted.resolve("" + i % 3)).resolve(i + ".png"));
      Files.writeString(sorted.resolve(i % 3 + "/" + i + ".txt"), "a caption");
    }
    Path few = folder.resolve("few.bundle");
    assertThat(
            Cli.ok("prepare", "--model", DeepFiles.path("cnn.onnx"), "--data", sorted, "--out", few)
                .err())
        .contains("Read 30 labeled images", "passing over 30 files");
    assertThat(Cli.ok("evaluate", "--bundle", few, "--inputs", sorted, "--labels", sorted).err())
        .contains("30 of these ids were labeled");
  }

  @Test
  void aDamagedImageIsNamedOrSkipped(@TempDir Path bad) throws IOException {
    Files.copy(images.resolve("150.png"), bad.resolve("good.png"));
    Files.copy(DeepFiles.path("bomb.png"), bad.resolve("huge.png"));
    Files.write(bad.resolve("cut.png"), Arrays.copyOf(DeepFiles.bytes("colour.png"), 60));
    Cli.run("rank", "--bundle", bundle, "--inputs", bad, "--out", folder.resolve("no.csv"))
        .assertFailed(2, "cut.png", "cut short", "--skip-bad-rows");
    assertThat(rank(bundle, bad, "--skip-bad-rows")).map(Ranked::id).containsExactly("good.png");
  }

  /** The model takes every text about cats for one about money. */
  @Test
  void textsNeedOnlyLoggedClassesAndBadOnesAreRefused(@TempDir Path texts) throws IOException {
    List<List<String>> topics =
        List.of(
            List.of("dog", "pets", "pets"),
            List.of("loan", "money", "money"),
            List.of("cat", "pets", "money"));
    Path table = texts.resolve("texts.csv");
    Path logged = texts.resolve("logged.csv");
    CsvOutput.write(
        table,
        List.of("id", "text", "label"),
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    List.of(
                        "t" + i,
                        topics.get(i % 3).get(0) + " " + i / 3,
                        topics.get(i % 3).get(1))));
    CsvOutput.write(
        logged,
        List.of("id", "prediction", "score"),
        Stream.concat(
            IntStream.range(0, 60).mapToObj(i -> List.of("t" + i, topics.get(i % 3).get(2), "0.9")),
            Stream.of("cat.txt", "loan.txt", "empty.txt", "long.txt")
                .map(id -> List.of(id, "money", "0.9"))));
    Path fresh = Files.createDirectory(texts.resolve("new"));
    Files.writeString(fresh.resolve("cat.txt"), "cat 77", StandardCharsets.UTF_16);
    Files.writeString(fresh.resolve("loan.txt"), "loan 77\r\n");
    for (String recipe : List.of("paper", "default")) {
      Cli.ok(
          "prepare",
          "--data",
          table,
          "--predictions",
          logged,
          "--recipe",
          recipe,
          "--out",
          texts.resolve("bundle"));
      assertThat(rank(texts.resolve("bundle"), fresh, "--predictions", logged))
          .map(Ranked::score)
          .satisfiesExactly(
              cat -> assertThat(cat).isGreaterThan(0.5f),
              loan -> assertThat(loan).isLessThan(0.4f));
    }
    assertThat(Cli.ranked(folder.resolve("ranked.csv")).get(0).id()).isEqualTo("cat.txt");
    assertThat(
            evaluate(texts.resolve("bundle"), table, table, "--predictions", logged).get("default"))
        .isGreaterThan(0.8);
    Files.writeString(fresh.resolve("empty.txt"), " \n");
    Files.writeString(fresh.resolve("long.txt"), "word ".repeat(10_000_000));
    assertThat(
            Cli.ok(
                    "rank",
                    "--bundle",
                    texts.resolve("bundle"),
                    "--inputs",
                    fresh,
                    "--predictions",
                    logged,
                    "--skip-bad-rows",
                    "--out",
                    texts.resolve("out.csv"))
                .err())
        .contains(
            "empty.txt: the text is empty", "long.txt: the text is longer than 800,000 bytes");
    Path huge =
        Files.writeString(
            texts.resolve("huge.csv"), "id,text\nt0,dog\nt1," + "word ".repeat(10_000_000));
    Cli.run(
            "rank",
            "--bundle",
            texts.resolve("bundle"),
            "--inputs",
            huge,
            "--predictions",
            logged,
            "--out",
            texts.resolve("out.csv"))
        .assertFailed(2, "line 3", "800,000 bytes");
  }

  @Test
  void theStreamScoresImagesAsRankDoesAndGoesOnPastBadOnes(@TempDir Path state) throws Exception {
    Map<String, Float> expected =
        rank(bundle, images).stream().collect(Collectors.toMap(Ranked::id, Ranked::score));
    Path bad = Files.createDirectory(state.resolve("bad"));
    Files.copy(DeepFiles.path("bomb.png"), bad.resolve("huge.png"));
    Files.write(bad.resolve("cut.jpg"), Arrays.copyOf(DeepFiles.bytes("grey.jpg"), 300));
    Path oversize =
        Files.writeString(
            state.resolve("big.jsonl"),
            "{\"id\":\"big\",\"image\":\"" + "A".repeat(2_000_000) + "\"}");
    try (Server server = Server.start(bundle, state.resolve("state"))) {
      Cli.run("send", "--inputs", oversize, "--bootstrap-servers", server.kafka())
          .assertFailed(2, "'big'", "900,000");
      server.client("send", "--inputs", bad);
      server.client("send", "--inputs", images);
      assertThat(server.queue(state.resolve("queue.csv")))
          .hasSize(expected.size())
          .allSatisfy(
              line -> assertThat(line.score()).isCloseTo(expected.get(line.id()), within(1e-3f)));
      assertThat(server.keys(Topic.DEAD_LETTERS)).containsExactlyInAnyOrder("huge.png", "cut.jpg");
      await()
          .untilAsserted(
              () ->
                  assertThat(server.get("/queue?lane=unfamiliar").body())
                      .contains("stranger.jpg")
                      .doesNotContain("\"id\":\"150.png\""));
      assertThat(server.get("/queue?lane=familiar&top=1000").body()).doesNotContain("stranger.jpg");
      JsonNode claimed =
          new ObjectMapper()
              .readTree(server.post("/claims", "{'labeler':'a','lane':'unfamiliar'}").body())
              .at("/items/0");
      assertThat(claimed.path("unfamiliar").asBoolean()).isTrue();
      assertThat(server.get("/items?id=" + claimed.get("id").asText()).body())
          .contains("The image", "iVBOR");
    }
  }
}
