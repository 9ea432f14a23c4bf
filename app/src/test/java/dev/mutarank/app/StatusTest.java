package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Requirements;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.topology.RankingTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StatusTest extends SharedBroker {
  @Test
  void statusAndTheLogTellWhatHappened() throws Exception {
    Cli.run("status", "--bootstrap-servers", broker.address()).assertFailed(3, "no deployment");
    checkUnservedWithoutDesk();
    Path damaged = Files.writeString(folder.resolve("churn.bundle"), "cut short");
    Path settings =
        Files.write(
            folder.resolve("mutarank.conf"),
            List.of("bootstrap-servers = " + broker.address(), "log-format = json"));
    Server server =
        Server.start(
            Path.of("fraud=" + bundle),
            folder.resolve("state"),
            "--bundle=churn=" + damaged,
            "--config=" + settings);
    try (server) {
      send("fraud", "good", ROW);
      assertThat(pending("fraud")).containsExactly("good");
      await().atMost(PATIENCE).until(() -> Cli.run(on("fraud", "status")).code() == 0);
      send("fraud", "bad", "\"age\":");
      await().atMost(PATIENCE).until(() -> Cli.run(on("fraud", "status")).code() == 4);
      checkServed(settings);
    }
    checkLog(server.log());
  }

  private static void checkUnservedWithoutDesk() {
    Deployment old = deployment("old");
    try (Admin admin = old.admin()) {
      List<NewTopic> topics =
          new Requirements(old, 1)
              .topics(RankingTopology.stores()).stream()
                  .filter(one -> !one.name().equals(old.topic(Topic.DESK)))
                  .map(one -> new NewTopic(one.name(), 1, (short) 1).configs(one.settings()))
                  .toList();
      old.await(admin.createTopics(topics).all());
    }
    send("old", "waiting", ROW);
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              Cli status = Cli.run(on("old", "status"));
              assertThat(status.code()).as(status.err()).isEqualTo(5);
              assertThat(status.out())
                  .contains("old: down", "inputs 1 (oldest", "Nothing serves", "old.desk exists");
            });
    Cli.run(on("other", "status")).assertFailed(3, "--prefix may be old");
  }

  private static void checkServed(Path settings) {
    JsonNode answer = Json.object(Cli.run(on("fraud", "status", "--json")).out(), "the answer");
    assertThat(answer.path("format").asInt()).isEqualTo(1);
    assertThat(answer.path("health").asText()).isEqualTo("attention");
    JsonNode fraud = answer.at("/deployments/0");
    assertThat(fraud.path("roles").valueStream().map(JsonNode::asInt)).containsExactly(1, 1, 1);
    assertThat(fraud.path("lag").findValuesAsText("topic")).contains("inputs", "desk", "tasks");
    assertThat(fraud.at("/ranker/version").asInt()).isEqualTo(1);
    assertThat(fraud.at("/pending/value").asInt()).isEqualTo(1);
    assertThat(fraud.at("/deadLetters/lastHour").asInt()).isEqualTo(1);

    Cli all = Cli.run("status", "--config", settings);
    assertThat(all.code()).isEqualTo(5);
    assertThat(all.out())
        .containsPattern("fraud +attention .* 1 record became a dead letter")
        .containsPattern("old +down .* Nothing serves");
  }

  /** The JVM's own warnings come before the log does. */
  private static void checkLog(Path log) throws IOException {
    List<JsonNode> lines =
        Files.readAllLines(log, UTF_8).stream()
            .dropWhile(line -> !line.startsWith("{"))
            .<JsonNode>map(line -> Json.object(line, "a line of the log"))
            .toList();
    assertThat(
            lines.stream()
                .map(one -> one.path("model").asText("-") + " " + one.path("event").asText()))
        .contains("churn model.failed", "fraud ranker.active")
        .containsSubsequence("fraud started", "- serving", "fraud dead-letters", "fraud stopped");
    assertThat(lines).noneMatch(one -> one.path("message").asText().matches("(fraud|churn): .*"));
  }
}
