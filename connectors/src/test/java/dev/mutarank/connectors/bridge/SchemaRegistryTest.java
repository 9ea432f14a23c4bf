package dev.mutarank.connectors.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mutarank.connectors.Peer;
import dev.mutarank.connectors.PeerException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads records that are spelled out in hex, with the schemas of a stand-in registry. */
class SchemaRegistryTest {
  private static final String PERSON =
      "{'type':'record','name':'Person','fields':[{'name':'name','type':'string'},"
          + "{'name':'age','type':['null','int']}]}";

  /** The text "Ann" after its length, then the union's second branch with the number 30. */
  private static final String ANN = "06416e6e" + "023c";

  private static final ObjectNode ANN_AS_JSON = json("{'name':'Ann','age':30}");

  /** A zero and then the schema's id, 258. */
  private static final String FRAME = "00" + "00000102";

  private static final String PATH = "/schemas/ids/258";

  private record Reply(int status, String body) {}

  private final Map<String, Reply> replies = new ConcurrentHashMap<>();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final List<String> authorizations = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private SchemaRegistry registry;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    registry = registry("");
    register(PATH, PERSON, "{}");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void recordsBecomePlainJsonAndTheirSchemaIsFetchedOnce() {
    assertThat(registry.decode(hex(FRAME + ANN), null)).isEqualTo(ANN_AS_JSON);
    assertThat(registry.decode(hex(FRAME + "04c3a9" + "00"), null))
        .isEqualTo(json("{'name':'é','age':null}"));
    assertThat(asked).containsExactly(PATH);
  }

  @Test
  void theSchemaMayBeNamedByAGuidOrInAHeader() {
    String guid = "01" + "00112233445566778899aabbccddeeff";
    String path = "/schemas/guids/00112233-4455-6677-8899-aabbccddeeff";
    register(path, PERSON, "{'schemaType':'AVRO'}");

    assertThat(registry.decode(hex(guid + ANN), null)).isEqualTo(ANN_AS_JSON);
    assertThat(registry.decode(hex(ANN), hex(guid))).isEqualTo(ANN_AS_JSON);
    assertThat(registry.decode(hex(ANN), hex(FRAME))).isEqualTo(ANN_AS_JSON);
    assertThat(asked).containsExactly(path, PATH);
  }

  @Test
  void aSchemaThatTwoOthersReferToIsFetchedOnce() {
    String person = "{'subject':'our people/all','version':3}";
    register("/subjects/our%20people%2Fall/versions/3", PERSON, "{}");
    register(
        "/subjects/shop/versions/1",
        "{'type':'record','name':'Shop','fields':[{'name':'owner','type':'Person'}]}",
        "{'references':[" + person + "]}");
    register(
        PATH,
        "{'type':'record','name':'Sale','fields':[{'name':'shop','type':'Shop'},"
            + "{'name':'buyer','type':'Person'}]}",
        "{'references':[{'subject':'shop','version':1}," + person + "]}");

    assertThat(registry.decode(hex(FRAME + ANN + "04426f00"), null))
        .isEqualTo(
            json("{'shop':{'owner':{'name':'Ann','age':30}},'buyer':{'name':'Bo','age':null}}"));
    assertThat(asked).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void aLongChainOfReferencesIsGivenUp() {
    for (int version = 0; version < 100; version++) {
      register(
          version == 0 ? PATH : "/subjects/s/versions/" + version,
          "'int'",
          "{'references':[{'subject':'s','version':" + (version + 1) + "}]}");
    }

    assertBadRecord(FRAME + "02", "nests too deeply");
  }

  @ParameterizedTest
  @CsvSource({"ann:secret,Basic YW5uOnNlY3JldA==", "token,Bearer token", "'',''"})
  void credentialsAreSentInTheirForm(String credentials, String authorization) {
    registry(credentials).decode(hex(FRAME + ANN), null);

    assertThat(authorizations).containsExactly(authorization);
  }

  @Test
  void aRecordThatIsCutAnywhereIsBad() {
    byte[] whole = hex(FRAME + ANN);
    for (int length = 0; length < whole.length; length++) {
      assertBadRecord(
          HexFormat.of().formatHex(Arrays.copyOf(whole, length)),
          length < hex(FRAME).length ? "the schema id is cut short" : "not whole Avro");
    }
  }

  @Test
  void aClaimedLengthOrBranchThatCannotBeIsBad() {
    assertBadRecord(FRAME + "80a8d6b907" + "41", "not whole Avro");
    assertBadRecord(FRAME + "06416e6e" + "0a", "not whole Avro");
  }

  @Test
  void anUnknownOrInvalidSchemaMakesTheRecordBad() {
    assertBadRecord("0000000009" + ANN, "no schema at /schemas/ids/9");

    register(PATH, "{'type':'record'}", "{}");
    assertBadRecord(FRAME + ANN, "not valid Avro");
  }

  /** A 404 without the registry's own code comes from a wrong address, and blames no record. */
  @ParameterizedTest
  @CsvSource({
    "401,{},check its credentials",
    "404,<html>,answers 404",
    "500,{},answers 500",
    "200,<html>,answers 200"
  })
  void aFailingRegistryIsAskedAgainAndNoRecordIsBlamed(int status, String body, String message) {
    SchemaRegistry guarded = registry("ann:secret");
    replies.put(PATH, new Reply(status, body));

    assertThatThrownBy(() -> guarded.decode(hex(FRAME + ANN), null))
        .isInstanceOf(PeerException.class)
        .hasMessageContaining(message)
        .hasMessageNotContainingAny("secret", "YW5uOnNlY3JldA");

    register(PATH, PERSON, "{}");
    assertThat(guarded.decode(hex(FRAME + ANN), null)).isEqualTo(ANN_AS_JSON);
  }

  @ParameterizedTest
  @CsvSource({"0000000102,true", "01,true", "7b7d,false", "0a7b7d,false", "'',false"})
  void aFrameIsToldFromJsonByItsFirstByte(String value, boolean framed) {
    assertThat(SchemaRegistry.isFramed(hex(value))).isEqualTo(framed);
  }

  private void assertBadRecord(String value, String cause) {
    assertThatThrownBy(() -> registry.decode(hex(value), null))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(cause);
  }

  private SchemaRegistry registry(String credentials) {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    return new SchemaRegistry(new Peer("--schema-registry", url, Peer.TIMEOUT), credentials);
  }

  private void register(String path, String schema, String otherFields) {
    replies.put(
        path,
        new Reply(200, json(otherFields).put("schema", schema.replace('\'', '"')).toString()));
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getRawPath();
      asked.add(path);
      authorizations.add(
          Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""));
      Reply reply = replies.getOrDefault(path, new Reply(404, "{\"error_code\":40403}"));
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
    }
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  private static ObjectNode json(String text) {
    return Json.object(text.replace('\'', '"'), "");
  }
}
