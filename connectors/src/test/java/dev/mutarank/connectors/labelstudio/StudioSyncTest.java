package dev.mutarank.connectors.labelstudio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mutarank.connectors.Peer;
import dev.mutarank.connectors.PeerException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.LabelRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a stand-in whose routes and bodies follow Label Studio's source. */
class StudioSyncTest {
  private static final int SLOW = 0;

  private final List<ObjectNode> tasks = new CopyOnWriteArrayList<>();
  private final Map<String, Integer> failOnce = new ConcurrentHashMap<>();
  private final Deque<String> pending =
      new ArrayDeque<>(IntStream.range(0, 300).mapToObj(i -> "i" + i).toList());
  private final List<LabelRecord> labels = new ArrayList<>();
  private final AtomicInteger accessTokens = new AtomicInteger();
  private HttpServer server;
  private StudioSync sync;

  @BeforeEach
  void start() throws IOException {
    listen(0);
    sync = newSync(150);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "/import,401",
    "/import,429",
    "/import,500",
    "/import,0",
    "/tasks/,401",
    "/tasks/,429",
    "/tasks/,500",
    "/tasks/,0",
    "/refresh,401"
  })
  void afterAnyFailureEachItemIsThereOnce(String route, int status) {
    failOnce.put(route, status);

    for (int round = 0; round < 3; round++) {
      try {
        sync.round();
      } catch (PeerException e) {
        assertThat(e).hasMessageNotContaining("a.b.c");
      }
    }

    assertThat(failOnce).isEmpty();
    assertThat(tasks).map(StudioTasks::idOf).hasSize(150).doesNotHaveDuplicates();
    assertThat(pending).hasSize(150);
  }

  @Test
  void afterAnOutageAndARestartItFetchesMissedAnnotationsAndTopsUp() throws IOException {
    sync.round();
    annotate(
        0,
        "{'id':1,'result':[{'value':{'choices':['yes']}}],'completed_by':7,'updated_at':'2026-01-31T12:00:00.5Z'}");
    annotate(120, "{'id':2,'result':[],'was_cancelled':true}");
    int port = server.getAddress().getPort();
    server.stop(0);
    assertThatThrownBy(sync::round).isInstanceOf(PeerException.class);
    listen(port);
    pending.addFirst("i5");

    sync = newSync(150);
    for (int round = 0; round < 3; round++) {
      sync.round();
    }

    assertThat(labels)
        .containsExactly(
            new LabelRecord("i0", "yes", false, "label-studio/7", 1769860800500L),
            new LabelRecord("i120", "", true, "label-studio/", 0L));
    assertThat(tasks).map(StudioTasks::idOf).hasSize(152).doesNotHaveDuplicates();
    assertThat(tasks.get(0).at("/predictions/0/score").asDouble()).isEqualTo(0.25);
    assertThat(tasks.get(3).toString()).doesNotContain("predictions", "why");
  }

  @Test
  void readsSingleAndBulkWebhooks() {
    String annotation = "{'task':9,'result':[{'value':{'choices':['no']}}]}";
    String task = "{'id':9,'data':{'input_id':'a'}}";
    Function<String, List<LabelRecord>> read =
        body -> StudioTasks.ofWebhook(body.formatted(annotation, task).replace('\'', '"'));

    assertThat(read.apply("{'action':'ANNOTATION_UPDATED','annotation':%s,'task':%s}"))
        .map(LabelRecord::getLabel)
        .containsExactly("no");
    assertThat(read.apply("{'action':'ANNOTATIONS_CREATED','annotation':[%s],'task':[%s]}"))
        .map(LabelRecord::getId)
        .containsExactly("a");
    assertThat(read.apply("{'action':'ANNOTATION_CREATED','annotation':%s}")).isEmpty();
  }

  private StudioSync newSync(int backlog) {
    IntFunction<List<StudioSync.Item>> claim =
        count ->
            Stream.generate(pending::remove)
                .limit(count)
                .map(
                    id ->
                        new StudioSync.Item(
                            new Priority(
                                1,
                                id,
                                0.75f,
                                "no",
                                "why",
                                "",
                                1,
                                0,
                                "",
                                0,
                                "",
                                "",
                                id.equals("i3"),
                                0,
                                0),
                            "text"))
                .toList();
    Peer peer =
        new Peer("", "http://127.0.0.1:" + server.getAddress().getPort(), Duration.ofSeconds(2));
    return new StudioSync(
        new StudioApi(peer, 1, "a.b.c"),
        new StudioSync.Queue(claim, id -> {}, labels::add),
        backlog,
        Duration.ZERO);
  }

  private void annotate(int task, String annotation) {
    tasks.get(task).putArray("annotations").add(Json.object(annotation.replace('\'', '"'), ""));
  }

  private void listen(int port) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/api/", this::answer);
    server.start();
  }

  /** A slow answer does its work and never comes. A 401 also ends the access token. */
  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    Integer failure =
        failOnce.keySet().stream()
            .filter(path::endsWith)
            .findFirst()
            .map(failOnce::remove)
            .orElse(null);
    accessTokens.addAndGet(Objects.equals(failure, 401) ? 1 : 0);
    boolean allowed =
        path.endsWith("/refresh")
            || ("Bearer access" + accessTokens)
                .equals(exchange.getRequestHeaders().getFirst("Authorization"));
    int status = failure != null && failure != SLOW ? failure : allowed ? 200 : 401;
    byte[] body = Json.bytes(status == 200 ? work(path, exchange) : Map.of());
    if (!Objects.equals(failure, SLOW)) {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
      exchange.close();
    }
  }

  private Object work(String path, HttpExchange exchange) throws IOException {
    if (path.endsWith("/refresh")) {
      return Map.of("access", "access" + accessTokens);
    }
    if (path.endsWith("/import")) {
      Json.parse(exchange.getRequestBody().readAllBytes(), JsonNode.class)
          .forEach(task -> tasks.add((ObjectNode) task));
      return Map.of("task_count", tasks.size());
    }
    int page = Integer.parseInt(exchange.getRequestURI().getQuery().replaceFirst(".*&page=", ""));
    return Map.of(
        "total", tasks.size(), "tasks", tasks.stream().skip(100L * (page - 1)).limit(100).toList());
  }
}
