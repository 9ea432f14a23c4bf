package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.queue.QueueView;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Feeds, tokens and a shared cluster's topics, against one real broker. */
@Tag("slow")
class FeedsTest {
  private static final String FEED = "feed-token-for-this-test";
  private static final String LOGGER = "logger-token-for-this-test";
  private static final String LABELER = "labeler-token-for-this-test";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir static Path folder;
  private static Path bundle;
  private static Server server;

  @BeforeAll
  static void start() throws IOException {
    bundle = folder.resolve("model.bundle");
    SampleTable.prepare("logistic.onnx", "label", Methods.DEFAULT, bundle).close();
    Path tokens =
        Files.write(
            folder.resolve("tokens.csv"),
            List.of(
                "name,token,role",
                "serving," + FEED + ",feed",
                "kserve," + LOGGER + ",logger",
                "team-a," + LABELER + ","));
    server =
        Server.start(
            bundle,
            folder.resolve("state"),
            "--tokens",
            tokens,
            "--kserve",
            "all",
            "--audit-share",
            1,
            "--label-share",
            1);
  }

  @AfterAll
  static void stop() throws IOException {
    if (server != null) {
      server.close();
      assertThat(folder.resolve("state/mutarank-0.log"))
          .content()
          .doesNotContain(FEED, LABELER, LOGGER);
    }
  }

  @Test
  void theLoggersHalvesJoinInEitherOrderAndAnAuditItemHidesTheAnswer() throws Exception {
    String request = "{'instances':[[40,500,0.5,'cook','Ayr']]}";
    String response = "{'model_version':'v9','predictions':[[0.3,0.7]]}";
    log("first", "request", request);
    log("second", "response", response);
    log("second", "request", request);
    log("first", "response", response);

    await().atMost(PATIENCE).until(() -> queued("first/0") && queued("second/0"));
    assertThat(QueueView.snapshot(server.deployment()).find("first/0").orElseThrow())
        .extracting(Priority::predicted, Priority::modelVersion)
        .containsExactly("yes", "v9");
    assertThat(post("/leases", "{'id':'first/0','labeler':'someone-else'}", LABELER).body())
        .contains("\"labeler\":\"team-a\"");
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(
                        server
                            .get("/items?id=first/0", "Authorization", "Bearer " + LABELER)
                            .body())
                    .contains("[\"job\",\"cook\"]", "\"opinion\":null")
                    .doesNotContain("0.7"));
  }

  @Test
  void eachRouteNeedsTheRightTokenAndNoOtherSiteWrites() throws Exception {
    for (String path :
        List.of("/queue", "/queue/", "/quality", "/progress", "/items?id=1", "/audits")) {
      assertThat(server.get(path).statusCode()).isEqualTo(401);
    }
    for (String path : List.of("/", "/health", "/metrics", "/page/main.js")) {
      assertThat(server.get(path).statusCode()).isEqualTo(200);
    }
    assertThat(post("/labels", "{}", "not-a-token-of-this-server").statusCode()).isEqualTo(401);
    assertThat(post("/labels", "{}", LOGGER).statusCode()).isEqualTo(403);
    assertThat(post("/claims", "{}", FEED).statusCode()).isEqualTo(403);
    assertThat(post("/label-studio", "{}", LABELER).statusCode()).isEqualTo(403);
    assertThat(post("/labels", " ".repeat(900_001), LABELER).statusCode()).isEqualTo(413);
    assertThat(
            server
                .post(
                    "/labels",
                    "{}",
                    "Authorization",
                    "Bearer " + LABELER,
                    "Sec-Fetch-Site",
                    "cross-site")
                .statusCode())
        .isEqualTo(403);
    assertThat(
            post(
                    "/label-studio",
                    "{'action':'ANNOTATION_CREATED','task':{'id':1,'data':{'input_id':'x'}},'annotation':{'task':1,'result':[{'value':{'choices':['no']}}]}}",
                    FEED)
                .body())
        .isEqualTo("{\"labels\":1}");
  }

  @Test
  void aTeamsAvroAndJsonArriveThroughARegistryThatFailsAndDroppedFieldsNever() throws Exception {
    Schema schema =
        org.apache.avro.SchemaBuilder.record("Loan")
            .fields()
            .requiredString("ref")
            .requiredInt("age")
            .optionalString("job")
            .requiredDouble("balance")
            .requiredString("ssn")
            .endRecord();
    ByteArrayOutputStream framed = new ByteArrayOutputStream();
    framed.write(new byte[] {0, 0, 0, 0, 42});
    BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(framed, null);
    new GenericDatumWriter<>(schema)
        .write(
            new GenericRecordBuilder(schema)
                .set("ref", "avro")
                .set("age", 30)
                .set("job", "pilot")
                .set("balance", 1.5)
                .set("ssn", "private")
                .build(),
            encoder);
    Queue<Integer> failures = new ConcurrentLinkedQueue<>(List.of(401, 429, 500));
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/schemas/ids/",
        exchange -> {
          boolean known = exchange.getRequestURI().getPath().endsWith("/42");
          exchange.sendResponseHeaders(
              Objects.requireNonNullElse(failures.poll(), known ? 200 : 404), 0);
          exchange
              .getResponseBody()
              .write(
                  Json.bytes(
                      known ? Map.of("schema", schema.toString()) : Map.of("error_code", 40403)));
          exchange.close();
        });
    registry.start();
    try (Admin admin = server.deployment().admin();
        Producer<String, byte[]> producer = server.deployment().producer()) {
      admin.createTopics(List.of(new NewTopic("loans", 1, (short) 1))).all().get();
      for (byte[] value :
          List.of(
              framed.toByteArray(),
              "\0\0\0\0\7private".getBytes(UTF_8),
              "{\"ref\":\"json\",\"age\":50,\"job\":\"cook\",\"balance\":9,\"ssn\":\"private\"}"
                  .getBytes(UTF_8))) {
        producer.send(new ProducerRecord<>("loans", value)).get();
      }
    }
    Path mapping =
        Files.writeString(
            folder.resolve("mapping.json"), "{\"id\":\"ref\",\"all\":\"\",\"drop\":[\"ssn\"]}");

    Process bridge =
        Cli.spawn(
            folder.resolve("bridge.log"),
            List.of(),
            "bridge",
            "--from",
            "loans",
            "--mapping",
            mapping,
            "--schema-registry",
            "http://127.0.0.1:" + registry.getAddress().getPort(),
            "--bootstrap-servers",
            server.kafka());
    try {
      await().atMost(PATIENCE).until(() -> queued("avro") && queued("json"));
    } finally {
      bridge.destroy();
      registry.stop(0);
    }

    assertThat(bridge.waitFor(1, TimeUnit.MINUTES)).isTrue();
    assertThat(failures).isEmpty();
    assertThat(server.keys(Topic.DEAD_LETTERS)).hasSize(1);
    for (Topic topic : List.of(Topic.INPUTS, Topic.DEAD_LETTERS)) {
      try (TopicReader reader = new TopicReader(server.deployment(), topic)) {
        reader.catchUp((key, value) -> assertThat(value).asString(UTF_8).doesNotContain("private"));
      }
    }
  }

  @Test
  void thePrintedTopicsAreExactlyThoseThatAPipelineMakes() throws Exception {
    List<String> printed =
        Pattern.compile("--topic (mutarank\\.\\S+) --partitions")
            .matcher(Cli.ok("topics", "--print").out())
            .results()
            .map(found -> found.group(1))
            .toList();

    try (Admin admin = server.deployment().admin()) {
      assertThat(admin.listTopics().names().get())
          .filteredOn(name -> name.startsWith("mutarank."))
          .containsExactlyInAnyOrderElementsOf(printed);
      assertThat(server.client("topics").out()).containsPattern("with [1-4] partitions? for");
      Cli.run(
              "run",
              "--bundle",
              bundle,
              "--state-dir",
              folder.resolve("other"),
              "--port",
              0,
              "--prefix",
              "other",
              "--no-create-topics",
              "--bootstrap-servers",
              server.kafka())
          .assertFailed(3, "other.inputs", "topics --print");
      assertThat(admin.listTopics().names().get()).noneMatch(name -> name.startsWith("other."));
    }
  }

  private static boolean queued(String id) {
    return QueueView.snapshot(server.deployment()).find(id).isPresent();
  }

  private static void log(String event, String type, String body) throws Exception {
    assertThat(
            server
                .post(
                    "/kserve?token=" + (type.equals("request") ? LOGGER : FEED),
                    body,
                    "Ce-Id",
                    event,
                    "Ce-Type",
                    "org.kubeflow.serving.inference." + type)
                .statusCode())
        .isEqualTo(200);
  }

  private static HttpResponse<String> post(String path, String body, String token)
      throws Exception {
    return server.post(path, body, "Authorization", "Bearer " + token);
  }
}
