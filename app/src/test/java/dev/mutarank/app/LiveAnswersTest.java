package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicSetup;
import dev.mutarank.streams.topology.RankingTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** The same answers from a running pipeline. */
class LiveAnswersTest extends SharedBroker {
  private static Path write(String name, String header, Stream<String> rows) throws IOException {
    return Files.write(folder.resolve(name), Stream.concat(Stream.of(header), rows).toList());
  }

  /** A search of the first inputs may find slices that a later one replaces, under new numbers. */
  private static void checkLaneOfFirstSlice(Server server)
      throws IOException, InterruptedException {
    String slices = server.get("/slices").body();
    String number = new ObjectMapper().readTree(slices).findPath("number").asText();
    assertThat(server.get("/queue?lane=slice-" + number).body())
        .as(slices)
        .containsPattern("\"slices\":\\[(\\d+,)*" + number + "\\b");
  }

  @Test
  void commandsRoutesAndMetricsAllAnswer() throws IOException, InterruptedException {
    Map<String, String> truth = LabelFile.read(SampleTable.ROWS).byId();
    Path perfect =
        write(
            "perfect.csv",
            "id,predicted",
            truth.entrySet().stream().map(label -> label.getKey() + "," + label.getValue()));
    Path inputs =
        write(
            "inputs.csv",
            "id,age,job,balance,loan rate,town",
            Files.readAllLines(SampleTable.ROWS).stream()
                .skip(1)
                .map(line -> String.join(",", List.of(line.split(",", -1)).subList(0, 6))));
    Path next = folder.resolve("next.csv");
    try (Server server = serve(bundle, "answers")) {
      Cli.ok(on("answers", "send", "--challenger", perfect, "--model-version", "v2"));
      Cli.ok(on("answers", "send", "--inputs", inputs, "--model-version", "v1"));

      assertThat(Cli.ok(on("answers", "quality", "--wait", "2m")).out())
          .contains("By the scores alone", "more labeled audit items");
      await().atMost(PATIENCE).until(() -> server.get("/slices").body().contains("\"suspected\""));
      assertThat(Cli.ok(on("answers", "slices")).out()).contains("suspected", "Confused pairs");
      await().atMost(PATIENCE).untilAsserted(() -> checkLaneOfFirstSlice(server));
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  Cli.ok(on("answers", "compare", "--budget", 30, "--out", next))
                      .out()
                      .contains(" of 700 inputs"));

      Cli.ok(
          on(
              "answers",
              "send",
              "--labels",
              write(
                  "asked.csv",
                  "id,label",
                  IdFile.read(next).stream().map(id -> id + "," + truth.get(id)))));
      await()
          .atMost(PATIENCE)
          .until(() -> server.get("/comparisons").body().contains("\"verdict\":\"better\""));

      Cli.ok(on("answers", "send", "--labels", SampleTable.ROWS));
      assertThat(Cli.ok(on("answers", "quality", "--wait", "2m", "--report", folder)).out())
          .contains("from the labels of all 700 inputs", "ROC AUC");
      assertThat(Cli.ok(on("answers", "check-labels")).out()).contains("of 700 labels");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(server.get("/metrics").body())
                      .contains(
                          "mutarank_comparison_verdict{challenger=\"v2\",champion=\"v1\"} 1.0",
                          "measure=\"rocAuc\"",
                          "mutarank_slice_error_rate{slice=\"1\"}",
                          "mutarank_suspect_labels"));
      assertThat(Json.object(server.get("/suspect-labels?top=3").body(), "it").get("suspects"))
          .hasSize(3);

      String erased =
          Json.object(server.get("/suspect-labels").body(), "it").at("/suspects/0/id").asText();
      Cli.ok(on("answers", "forget", erased));
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(server.get("/suspect-labels").body() + server.get("/slices").body())
                      .doesNotContain("\"id\":\"" + erased + "\""));
    }
  }

  @Test
  void topicsThatWereMadeForTheReleaseStillServe() throws IOException, InterruptedException {
    Deployment deployment = deployment("released");
    TopicSetup.ensure(deployment, 1, RankingTopology.stores());
    String observations = deployment.topic(Topic.OBSERVATIONS);
    String desk = deployment.topic(Topic.DESK);
    try (Admin admin = deployment.admin()) {
      deployment.await(admin.deleteTopics(List.of(observations, desk)).all());
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  Collections.disjoint(
                      deployment.await(admin.listTopics().names()), List.of(observations, desk)));
    }
    try (Server server = serve(bundle, "released", "--no-create-topics")) {
      send("released", "a", ROW);

      assertThat(pending("released")).containsExactly("a");
      assertThat(server.log())
          .content()
          .contains("until " + observations + " exists", "until " + desk + " exists");
      assertThat(Cli.ok(on("released", "quality")).out()).contains("By the scores alone");
      assertThat(server.get("/items?id=a").statusCode()).isEqualTo(200);
      server.post("/labels", "{\"id\":\"a\",\"skipped\":true}");
      assertThat(pending("released")).isEmpty();
    }
  }
}
