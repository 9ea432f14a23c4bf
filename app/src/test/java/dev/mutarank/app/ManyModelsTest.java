package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class ManyModelsTest extends SharedBroker {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String[] ANN = {"Authorization", "Bearer ann-0123456789abcdef"};
  private static final String[] LOGGER = {"Authorization", "Bearer log-0123456789abcdef"};

  @Test
  void modelsShareAProcessAndNothingElse() throws Exception {
    try (Server alone = serve(bundle, "fraud")) {
      send("fraud", "old", ROW);
      assertThat(pending("fraud")).containsExactly("old");
      assertThat(alone.get("/metrics").body())
          .contains("mutarank_ready 1")
          .doesNotContain("model=");
      assertThat(alone.get("/models").statusCode()).isEqualTo(404);
    }
    Path damaged = Files.writeString(folder.resolve("churn.bundle"), "cut short");
    Path tokens =
        Files.writeString(
            folder.resolve("tokens.csv"),
            "name,token,role\nann,ann-0123456789abcdef,labeler\nlog,log-0123456789abcdef,logger\n");
    try (Server server =
        Server.start(
            Path.of("fraud=" + bundle),
            folder.resolve("fraud"),
            "--bundle=churn=" + damaged,
            "--for=churn:threshold=yes=0.999999",
            "--for=churn:kserve=all",
            "--tokens=" + tokens,
            "--audit-share=0",
            "--bootstrap-servers=" + broker.address())) {
      checkDamagedModel(server);
      Files.copy(bundle, damaged, StandardCopyOption.REPLACE_EXISTING);
      await().atMost(PATIENCE).until(() -> server.get("/churn/ready").statusCode() == 200);
      checkApart(server);
      checkAccess(server);
      checkRestart(server);
    }
  }

  private static void checkDamagedModel(Server server) throws Exception {
    assertThat(Files.readString(server.log())).contains("Serving fraud. ", "corrupt");
    for (String path : List.of("/ready", "/health", "/fraud/ready", "/churn/page/main.js")) {
      assertThat(server.get(path).statusCode()).as(path).isEqualTo(200);
    }
    HttpResponse<String> refusal = server.get("/churn/queue", ANN);
    assertThat(refusal.statusCode()).isEqualTo(503);
    assertThat(refusal.body()).contains("churn.bundle is corrupt");
    assertThat(server.get("/churn/ready").statusCode()).isEqualTo(503);
    assertThat(values(server, "/models", "state")).containsExactly("serving", "failed");
    assertThat(values(server, "/models", "cause").get(1)).contains("corrupt");
    assertThat(server.get("/models").body() + server.get("/churn/ready").body())
        .doesNotContain("corrupt");
    assertThat(server.get("/metrics").body())
        .containsOnlyOnce("# TYPE mutarank_ready ")
        .contains("mutarank_ready{model=\"churn\"} 0", "mutarank_model_up{model=\"churn\"} 0")
        .contains("mutarank_ready{model=\"fraud\"} 1", "mutarank_model_up{model=\"fraud\"} 1");
  }

  private static void checkApart(Server server) throws Exception {
    send("fraud", "same", ROW);
    send("churn", "same", ROW);
    awaitValues(server, "/fraud/queue?collapse=false", "id", "old", "same");
    awaitValues(server, "/churn/queue", "predicted", "no");
    assertThat(values(server, "/fraud/queue", "predicted")).containsOnly("yes");

    assertThat(server.post("/fraud/labels", "{'id':'same','label':'yes'}", ANN).statusCode())
        .isEqualTo(202);
    awaitValues(server, "/fraud/queue?collapse=false", "id", "old");
    assertThat(values(server, "/churn/queue", "id")).containsExactly("same");
    assertThat(values(server, "/churn/labels", "id")).isEmpty();
    assertThat(server.get("/metrics").body().lines().filter(line -> !line.startsWith("#")))
        .allMatch(line -> line.matches(".*[{,]model=\"(fraud|churn)\".*"))
        .contains("mutarank_labels_total{event=\"new\",model=\"fraud\"} 1.0")
        .doesNotContain("mutarank_labels_total{event=\"new\",model=\"churn\"} 1.0");
    assertThat(server.get("/churn/metrics").body()).doesNotContain("fraud");
  }

  private static void checkAccess(Server server) throws Exception {
    assertThat(server.get("/fraud/queue").statusCode()).isEqualTo(401);
    assertThat(server.get("/fraud/queue", LOGGER).statusCode()).isEqualTo(403);
    assertThat(server.get("/queue", ANN).statusCode()).isEqualTo(404);
    assertThat(server.post("/churn/kserve", "{}", ANN).statusCode()).isEqualTo(403);
    assertThat(server.post("/churn/kserve", "{}", LOGGER).statusCode()).isEqualTo(400);
    assertThat(server.post("/fraud/kserve", "{}", LOGGER).statusCode()).isEqualTo(404);
    assertThat(server.get("/", "Accept", "text/html").headers().firstValue("Location"))
        .hasValue("fraud/");
  }

  /** A topology cannot go on without one of its source topics. */
  private static void checkRestart(Server server) throws Exception {
    int failures = Integer.parseInt(values(server, "/models", "failures").get(1));
    Deployment churn = deployment("churn");
    try (Admin admin = churn.admin()) {
      churn.await(admin.deleteTopics(List.of(churn.topic(Topic.CLAIMS))).all());
    }
    await()
        .atMost(PATIENCE)
        .until(() -> Integer.parseInt(values(server, "/models", "failures").get(1)) > failures);
    send("fraud", "later", ROW.replace("40", "41"));
    send("churn", "later", ROW.replace("40", "41"));
    awaitValues(server, "/fraud/queue?collapse=false", "id", "old", "later");
    awaitValues(server, "/churn/queue", "id", "same", "later");
    assertThat(values(server, "/models", "failures").get(0)).isEqualTo("0");
  }

  private static void awaitValues(Server server, String path, String field, String... expected) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> assertThat(values(server, path, field)).containsExactlyInAnyOrder(expected));
  }

  private static List<String> values(Server server, String path, String field) throws Exception {
    return JSON.readTree(server.get(path, ANN).body()).findValuesAsText(field);
  }
}
