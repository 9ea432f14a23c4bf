package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.ProbabilityFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.fixtures.SharedData;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.table.ModelFiles;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on tables and logged predictions. */
class TablesTest {
  private static final Path MODEL = SampleTable.FOLDER.resolve("logistic.onnx");
  private static final Path LOGGED = SampleTable.FOLDER.resolve("logistic.probabilities.csv");

  @TempDir Path folder;
  private Path train;
  private Path test;
  private Path bundle;
  private Path ranked;

  @BeforeEach
  void split() throws IOException {
    SampleTable.assumeXgboost();
    List<String> lines =
        Files.readAllLines(SampleTable.ROWS).stream()
            .map(line -> line.substring(0, line.lastIndexOf(',')))
            .toList();
    train = Files.write(folder.resolve("train.csv"), lines.subList(0, 401));
    test =
        Files.write(
            folder.resolve("test.csv"),
            Stream.concat(Stream.of(lines.get(0)), lines.stream().skip(401)).toList());
    bundle = folder.resolve("model.bundle");
    ranked = folder.resolve("ranked.csv");
  }

  @Test
  void probabilitiesATopScoreOrABareClassEachBeatConfidenceWithNoModel() throws IOException {
    Map<String, float[]> logged = ProbabilityFile.read(LOGGED).byId();
    Path bare = folder.resolve("bare.csv");
    Path top = folder.resolve("top.csv");
    Function<String, String> answer = id -> logged.get(id)[1] > 0.5 ? "yes" : "no";
    CsvOutput.write(
        bare,
        List.of("id", "predicted"),
        logged.keySet().stream().map(id -> List.of(id, answer.apply(id))));
    CsvOutput.write(
        top,
        List.of("id", "predicted", "score"),
        logged.keySet().stream()
            .map(
                id ->
                    List.of(
                        id,
                        answer.apply(id),
                        "" + Math.max(logged.get(id)[0], logged.get(id)[1]))));
    Cli.ok("prepare", "--predictions", LOGGED, "--data", train, "--out", bundle);
    Cli.ok(
        "rank",
        "--bundle",
        bundle,
        "--inputs",
        test,
        "--predictions",
        LOGGED,
        "--method",
        Methods.CONFIDENCE,
        "--out",
        ranked);
    double confidence = SampleGraph.apfd(Cli.ranked(ranked), test);

    for (Path predictions : List.of(LOGGED, top, bare)) {
      Cli.ok(
          "scan", "--data", train, "--inputs", test, "--predictions", predictions, "--out", ranked);
      assertThat(SampleGraph.apfd(Cli.ranked(ranked), test)).isGreaterThan(confidence + 0.02);
    }
    assertThat(ranked).content().doesNotContain("% sure");
    Cli.run("rank", "--bundle", bundle, "--inputs", test, "--out", ranked)
        .assertFailed(2, "test.csv line 2", "no prediction");
  }

  @Test
  void predictionsOfAnotherFileWithTheSameIdsArePassedOver() throws IOException {
    Path others =
        Files.write(
            folder.resolve("others.csv"),
            Files.readAllLines(LOGGED).stream()
                .filter(line -> line.matches("id.*|[456]\\d\\d,.*"))
                .map(
                    line ->
                        line.replaceFirst("^4", "1")
                            .replaceFirst("^5", "2")
                            .replaceFirst("^6", "3"))
                .toList());

    assertThat(Cli.ok("prepare", "--predictions", others, "--data", train, "--out", bundle).err())
        .contains("about other rows");
    assertThat(Cli.ok("prepare", "--predictions", LOGGED, "--data", train, "--out", bundle).err())
        .contains("predictions of 400 labeled");
  }

  @Test
  void aGraphNeedsNoModelEither() {
    SampleGraph sample = SampleGraph.write(folder.resolve("graph"));
    Cli.ok("rank", "--bundle", sample.prepare(0), "--method", Methods.CONFIDENCE, "--out", ranked);
    double confidence = SampleGraph.apfd(Cli.ranked(ranked), sample.testLabels());
    Path logged = folder.resolve("logged.csv");
    CsvOutput.write(
        logged,
        List.of("id", "predicted"),
        Cli.ranked(ranked).stream().map(line -> List.of(line.id(), line.predicted())));

    Cli.ok(
        "scan",
        "--data",
        sample.folder(),
        "--labels",
        sample.labels(),
        "--predictions",
        logged,
        "--out",
        ranked);

    assertThat(SampleGraph.apfd(Cli.ranked(ranked), sample.testLabels())).isGreaterThan(confidence);
  }

  @Test
  void aThresholdSetsTheAnswerAndCostsBringTheDearMistakesForward() throws IOException {
    Cli.ok(
        "prepare",
        "--model",
        MODEL,
        "--data",
        train,
        "--threshold",
        "0.3",
        "--check",
        LOGGED,
        "--out",
        bundle);
    Cli.ok("rank", "--bundle", bundle, "--inputs", test, "--out", ranked);
    Map<String, float[]> logged = ProbabilityFile.read(LOGGED).byId();
    List<Ranked> byScore = Cli.ranked(ranked);
    assertThat(byScore)
        .allMatch(line -> line.predicted().equals(logged.get(line.id())[1] >= 0.3 ? "yes" : "no"));

    Cli.ok("rank", "--bundle", bundle, "--inputs", test, "--costs", "yes=50", "--out", ranked);
    Map<String, Float> scores =
        byScore.stream().collect(Collectors.toMap(Ranked::id, Ranked::score));
    List<Float> costs = new ArrayList<>();
    CsvFile.open(ranked, List.of("id"))
        .forEach(
            row -> {
              assertThat(row.number(2)).isEqualTo(scores.get(row.text(1)));
              assertThat(row.number(5))
                  .isCloseTo(row.number(2) * (row.text(3).equals("no") ? 50 : 1), within(1e-4f));
              costs.add(row.number(5));
            });
    assertThat(costs).hasSize(300).isSortedAccordingTo(Comparator.reverseOrder());

    Cli.ok(
        "evaluate",
        "--bundle",
        bundle,
        "--inputs",
        test,
        "--labels",
        test,
        "--costs",
        "yes=50",
        "--report",
        folder);
    JsonNode found =
        Json.parse(Files.readAllBytes(folder.resolve("report.json")), JsonNode.class)
            .at("/costs/2");
    assertThat(found.path("byCost").asDouble()).isGreaterThan(2 * found.path("byScore").asDouble());
    assertThat(folder.resolve("report.html")).content().contains("Cost found");
  }

  @Test
  void aBadPredictionStopsTheRunOrIsNamedAndLeftOut() throws IOException {
    Path logged =
        Files.write(
            folder.resolve("logged.csv"),
            Files.readAllLines(LOGGED).stream()
                .map(line -> line.startsWith("500,") ? "500,NaN,NaN" : line)
                .toList());

    Cli.run("scan", "--data", train, "--inputs", test, "--predictions", logged, "--out", ranked)
        .assertFailed(2, "logged.csv line 502", "NaN", "--skip-bad-rows");
    assertThat(
            Cli.ok(
                    "scan",
                    "--data",
                    train,
                    "--inputs",
                    test,
                    "--predictions",
                    logged,
                    "--skip-bad-rows",
                    "--out",
                    ranked)
                .err())
        .contains("line 502");
    assertThat(Cli.ranked(ranked)).hasSize(299);
  }

  @Test
  void usersTextStaysTextInTheFileAndTheReport() throws IOException {
    Path odd =
        Files.write(
            folder.resolve("odd.csv"),
            List.of("id,age,job,balance,loan rate,town", "=1+1<b>,40,cook,500,0.5,Ayr"));

    Cli.ok(
        "scan",
        "--model",
        MODEL,
        "--data",
        train,
        "--inputs",
        odd,
        "--out",
        ranked,
        "--report",
        folder);

    assertThat(ranked).content().contains(",'=1+1<b>,");
    assertThat(folder.resolve("queue.html")).content().contains("&lt;b&gt;</td>");
  }

  @Test
  void aPickleIsRefusedWithTheManualsSnippet() throws IOException {
    Path pickle = Files.write(folder.resolve("model.bin"), new byte[] {(byte) 0x80, 4, 'N', '.'});

    Cli refusal = Cli.run("prepare", "--model", pickle, "--data", train, "--out", bundle);

    assertThat(refusal.code()).isEqualTo(2);
    assertThat(refusal.err()).contains("is a pickle").contains(ModelFiles.SNIPPET);
    assertThat(Path.of("../docs/tables.md"))
        .content()
        .contains(String.join("\n", ModelFiles.SNIPPET));
  }

  @Test
  void theSnippetAndTheCommandAfterItGiveARankedFileAndAReport() throws Exception {
    String python = System.getenv("MUTARANK_TEST_PYTHON");
    assumeTrue(python != null, "set MUTARANK_TEST_PYTHON to a Python with pandas and scikit-learn");
    String notebook =
        """
        import sys, pandas as pd
        from sklearn.naive_bayes import GaussianNB
        rows = pd.read_csv(sys.argv[1])
        features = rows[["age", "balance", "loan rate"]]
        train, y_train, new = features[:400], rows["label"][:400], features[400:]
        model = GaussianNB().fit(train, y_train)
        """;
    Path work = Files.createDirectory(folder.resolve("notebook"));
    Process run =
        new ProcessBuilder(
                python,
                "-c",
                notebook + String.join("\n", ModelFiles.SNIPPET),
                SampleTable.ROWS.toAbsolutePath().toString())
            .directory(work.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(run.getInputStream().readAllBytes(), UTF_8)).isEmpty();

    String command =
        Files.readAllLines(Path.of("../docs/tables.md")).stream()
            .filter(line -> line.startsWith("./mutarank scan"))
            .findFirst()
            .orElseThrow();
    Cli.ok(
        Arrays.stream(command.split(" +", -1))
            .skip(1)
            .map(word -> word.matches("--.*|scan") ? word : work.resolve(word))
            .toArray());

    assertThat(Cli.ranked(work.resolve("ranked.csv"))).hasSize(300);
    assertThat(work.resolve("report/queue.html")).exists();
  }

  @Test
  void loggedRowsStreamWithCostsAndComeBackAsATableForPrepare() throws IOException {
    Cli.ok(
        "prepare", "--predictions", LOGGED, "--data", train, "--costs", "yes=5", "--out", bundle);
    Cli.ok("rank", "--bundle", bundle, "--inputs", test, "--predictions", LOGGED, "--out", ranked);
    Path queue = folder.resolve("queue.csv");
    try (Server server = Server.start(bundle, folder.resolve("state"))) {
      server.client("send", "--inputs", test, "--predictions", LOGGED, "--model-version", "v2");
      server.client("queue", "--wait", "2m", "--no-collapse", "--out", queue);
      assertThat(Files.readAllLines(queue)).isEqualTo(Files.readAllLines(ranked));
      assertThat(server.client("quality").out()).contains("v2 in ");

      server.client("send", "--labels", test);
      assertThat(server.client("forget", "400", "7").out())
          .contains("400: erased the input, its label\n", "holds 7")
          .doesNotContain("holds 400");
      server.client(
          "export", "--out", queue, "--data", folder.resolve("labeled.csv"), "--bundle", bundle);
    }
    assertThat(
            Cli.ok(
                    "prepare",
                    "--model",
                    MODEL,
                    "--data",
                    folder.resolve("labeled.csv"),
                    "--out",
                    bundle)
                .err())
        .contains("299 labeled rows, 5 columns");
  }

  @Test
  void adultGoesThroughABrokerAsPlainJsonWithTheScoresOfRank() throws IOException {
    Path adult = SharedData.table("adult");
    Cli.ok(
        "prepare",
        "--model",
        adult.resolve("models/xgboost.ubj"),
        "--data",
        adult.resolve("train.csv.gz"),
        "--labels",
        adult.resolve("train-labels.csv"),
        "--out",
        bundle);
    Cli.ok("rank", "--bundle", bundle, "--inputs", adult.resolve("test.csv.gz"), "--out", ranked);
    try (Server server = Server.start(bundle, folder.resolve("state"));
        TopicWriter writer = new TopicWriter(server.deployment())) {
      TableFiles.Table table = TableFiles.AS_THEY_ARE.open(adult.resolve("test.csv.gz"), List.of());
      table.forEach(
          (id, row) ->
              writer.write(
                  Topic.INPUTS,
                  id,
                  table.fields(row).toString().replaceAll("\"(\\d+)\"", "$1").getBytes(UTF_8)));
      writer.flush();
      server.client("queue", "--wait", "2m", "--no-collapse", "--out", folder.resolve("queue.csv"));
    }
    assertThat(Cli.ranked(folder.resolve("queue.csv")))
        .hasSize(14_653)
        .isEqualTo(Cli.ranked(ranked));
  }
}
