package dev.mutarank.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a stand-in for an Open Inference Protocol server, whose logit is a row's age less 40. */
class RemoteModelTest {
  private final Queue<Integer> failures = new ConcurrentLinkedQueue<>();
  private final List<Integer> batches = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String url;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v2/models/loans", this::answer);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort() + "/v2/models/loans";
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void sendsBatchesAndOutlastsABusyServer() {
    try (Compute compute = new Compute("cpu")) {
      TableSubject subject =
          SampleTable.subject(url + "/infer", SampleTable.ROWS, "label", compute);
      batches.clear();
      failures.addAll(List.of(429, 503));

      Map<String, float[]> probabilities = subject.probabilities(id -> true, compute);

      assertThat(batches).containsExactly(256, 256, 188);
      assertThat(probabilities)
          .allSatisfy(
              (id, row) ->
                  assertThat(row[1])
                      .isCloseTo(
                          (float) (1 / (1 + Math.exp(40 - subject.row(id).values()[0]))),
                          within(1e-5f)));
    }
  }

  @Test
  void tellsAnOutageFromARefusal() {
    try (Compute compute = new Compute("cpu")) {
      TableSubject subject = SampleTable.subject(url, SampleTable.ROWS, "label", compute);
      failures.addAll(List.of(400, 500, 500, 500, 401));

      assertThatThrownBy(() -> subject.probabilities(id -> true, compute))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("400");
      assertThatThrownBy(() -> subject.probabilities(id -> true, compute))
          .isInstanceOf(ModelUnavailableException.class)
          .hasMessageContainingAll("401", "4 tries");
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    Integer failure = failures.poll();
    String body =
        "{'inputs':[{'name':'age','datatype':'INT64','shape':[-1]},{'name':'job','datatype':'BYTES','shape':[-1,1]}]}";
    if (failure == null && exchange.getRequestMethod().equals("POST")) {
      JsonNode ages =
          Json.parse(exchange.getRequestBody().readAllBytes(), JsonNode.class).at("/inputs/0/data");
      batches.add(ages.size());
      body =
          "{'outputs':[{'name':'c','datatype':'INT64','data':[]},{'name':'z','datatype':'FP32','data':%s}]}"
              .formatted(ages.valueStream().map(age -> List.of(0, age.intValue() - 40)).toList());
    }
    byte[] bytes = body.replace('\'', '"').getBytes(UTF_8);
    exchange.sendResponseHeaders(failure == null ? 200 : failure, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }
}
