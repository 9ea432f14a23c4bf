package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.streams.queue.QueueView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Day one and after: a stream without labels, whose model goes wrong on large amounts halfway. */
class LearningTest {
  private static final int ROWS = 1_200;
  private static final Path DEEP = Path.of("../engine/src/test/resources/deep");

  @TempDir static Path folder;
  private static Path rows;
  private static Path predictions;
  private static Path truth;
  private static Path bundle;
  private static final Map<String, String> LABELS = new LinkedHashMap<>();

  @BeforeAll
  static void prepareWithoutLabels() {
    SplittableRandom random = new SplittableRandom(0);
    List<List<String>> cells = new ArrayList<>();
    List<List<String>> answers = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      double risk = random.nextGaussian();
      int amount = random.nextInt(100);
      double fraud = 1 / (1 + Math.exp(-3 * risk));
      cells.add(
          List.of(
              "r" + i,
              LocalDate.of(2020, 1, 1).plusDays(i).toString(),
              String.valueOf(risk),
              String.valueOf(amount)));
      answers.add(List.of("r" + i, String.valueOf(fraud), String.valueOf(1 - fraud)));
      LABELS.put(
          "r" + i, (random.nextDouble() < fraud) != (i > ROWS / 2 && amount > 50) ? "fraud" : "ok");
    }
    rows = folder.resolve("rows.csv");
    predictions = folder.resolve("predictions.csv");
    bundle = folder.resolve("day-one.bundle");
    CsvOutput.write(rows, List.of("id", "day", "risk", "amount"), cells.stream());
    CsvOutput.write(predictions, List.of("id", "prob_fraud", "prob_ok"), answers.stream());
    truth = labels("truth.csv", 1);
    assertThat(
            Cli.ok("prepare", "--data", rows, "--predictions", predictions, "--out", bundle).err())
        .contains("starts from the model's confidence", "fraud, ok");
  }

  /** Every so many-th row's label. */
  private static Path labels(String name, int every) {
    Path file = folder.resolve(name);
    CsvOutput.write(
        file,
        List.of("id", "label"),
        IntStream.range(0, ROWS)
            .filter(i -> i % every == 0)
            .mapToObj(i -> List.of("r" + i, LABELS.get("r" + i))));
    return file;
  }

  private static Cli rank(Path inputs, Object... options) {
    return Cli.run(
        Stream.concat(
                Stream.of(
                    "rank",
                    "--bundle",
                    bundle,
                    "--inputs",
                    inputs,
                    "--predictions",
                    predictions,
                    "--out",
                    folder.resolve("ranked.csv")),
                Stream.of(options))
            .toArray());
  }

  private static List<Ranked> ranked(Path inputs, Object... options) {
    Cli result = rank(inputs, options);
    assertThat(result.code()).as(result.err()).isZero();
    return Cli.ranked(folder.resolve("ranked.csv"));
  }

  private static long mistakesAtTheHead(List<Ranked> queue) {
    return queue.stream()
        .limit(100)
        .filter(line -> !line.predicted().equals(LABELS.get(line.id())))
        .count();
  }

  @Test
  void scanRanksUnlabeledDataByConfidence() {
    Path out = folder.resolve("scanned.csv");
    Cli.ok("scan", "--data", rows, "--predictions", predictions, "--out", out);

    assertThat(Cli.ranked(out))
        .hasSize(ROWS)
        .isEqualTo(ranked(rows, "--method", "least-confidence"));
  }

  @Test
  void graphsAndImagesStartWithoutLabelsToo() {
    SampleGraph graph = SampleGraph.write(folder.resolve("graph"));
    Path out = folder.resolve("other.csv");
    Cli.ok("scan", "--model", graph.model(), "--data", graph.folder(), "--out", out);
    assertThat(Cli.ranked(out)).hasSize(SampleGraph.NODES);

    Cli.ok(
        "scan",
        "--model",
        DEEP.resolve("cnn.onnx"),
        "--data",
        DEEP.resolve("bars.npy"),
        "--out",
        out);
    assertThat(Cli.ranked(out)).isNotEmpty().allMatch(line -> line.reason().contains("% sure"));
    Cli.run(
            "scan",
            "--model",
            graph.model(),
            "--data",
            graph.folder(),
            "--recipe",
            "paper",
            "--out",
            out)
        .assertFailed(2, "--recipe paper needs labels");
  }

  @Test
  void rankLearnsFromTheLabelsSoFarAndLeavesThemOut() {
    List<Ranked> queue = ranked(rows, "--labels", labels("some.csv", 4));

    assertThat(queue).hasSize(ROWS * 3 / 4);
    assertThat(mistakesAtTheHead(queue)).isGreaterThan(mistakesAtTheHead(ranked(rows)) + 15);
    assertThat(queue.get(0).reason()).contains("live mutants learned");
  }

  @Test
  void aTimeFieldMakesTheOrderOfTheRowsIrrelevant() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(rows));
    Collections.shuffle(lines.subList(1, lines.size()), new Random(0));
    Path shuffled = Files.write(folder.resolve("shuffled.csv"), lines);
    Path some = labels("some.csv", 4);

    assertThat(ranked(shuffled, "--labels", some, "--time-field", "day"))
        .isEqualTo(ranked(rows, "--labels", some, "--time-field", "day"))
        .isNotEqualTo(ranked(shuffled, "--labels", some));
    rank(rows, "--time-field", "date").assertFailed(2, "'date'", "--time-field");
  }

  @Test
  void theMutantsDoNotTakeTheTimeForACategory() throws IOException {
    Path months =
        Files.write(
            folder.resolve("months.csv"),
            Files.readAllLines(rows).stream()
                .limit(300)
                .map(line -> line.replaceFirst("(-\\d\\d)-\\d\\d", "$1-01"))
                .toList());
    Path out = folder.resolve("timed.csv");
    Cli.ok(
        "scan",
        "--data",
        months,
        "--inputs",
        rows,
        "--predictions",
        predictions,
        "--time-field",
        "day",
        "--out",
        out);

    assertThat(Cli.ranked(out))
        .hasSize(ROWS)
        .allMatch(line -> line.reason().matches("the model is \\d+% sure"));
  }

  @Test
  void labelsThatFitNeitherIdsNorClassesAreRefused() throws IOException {
    rank(rows, "--labels", Files.writeString(folder.resolve("ids.csv"), "id,label\n7,ok\n"))
        .assertFailed(2, "labels none of the inputs");
    rank(
            rows,
            "--labels",
            Files.writeString(folder.resolve("classes.csv"), "id,label\nr1,0\nr2,1\n"))
        .assertFailed(2, "no label is a class", "--classes");
    rank(
            rows,
            "--labels",
            Files.writeString(folder.resolve("case.csv"), "id,label\nr1,ok\nr2,Fraud\n"))
        .assertFailed(2, "letter case", "'Fraud'", "'fraud'");
  }

  @Test
  void evaluateReplaysTheLoop() throws IOException {
    Path report = folder.resolve("report");
    Cli.ok(
        "evaluate",
        "--bundle",
        bundle,
        "--inputs",
        rows,
        "--predictions",
        predictions,
        "--labels",
        truth,
        "--rounds",
        10,
        "--budget",
        0.25,
        "--report",
        report);
    JsonNode curves =
        Json.parse(Files.readAllBytes(report.resolve("report.json")), JsonNode.class)
            .at("/learning/0");

    assertThat(curves.get("labelsPerRound").asInt()).isEqualTo(30);
    assertThat(curves.at("/found/frozen")).hasSize(10).isEqualTo(curves.at("/found/confidence"));
    assertThat(curves.at("/found/learning/9").asInt())
        .isGreaterThan(curves.at("/found/frozen/9").asInt());
    assertThat(report.resolve("report.html")).content().contains("The learning curve");
  }

  @Test
  void theStreamLearnsWhenAsked(@TempDir Path state) throws IOException {
    try (Server server =
        Server.start(
            bundle,
            state.resolve("state"),
            "--no-collapse",
            "--time-field",
            "day",
            "--audit-share=0")) {
      server.client("send", "--inputs", rows, "--predictions", predictions);
      assertThat(server.client("ranker", "learn", "--bundle", bundle).out())
          .contains("the model's own confidence", "version 1 stays", "there are 0");

      server.client("send", "--labels", labels("sent.csv", 4));
      assertThat(server.client("ranker", "learn", "--bundle", bundle).out())
          .contains("promoted version 2", "fitted on 300 live labels");
      assertThat(QueueView.snapshot(server.deployment()).top(ROWS))
          .allMatch(item -> item.ranker() == 2);
      assertThat(mistakesAtTheHead(server.queue(state.resolve("queue.csv"))))
          .isGreaterThan(mistakesAtTheHead(ranked(rows)) + 15);
    }
  }
}
