package dev.mutarank.app.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.log.internal.LogEvent;
import dev.mutarank.streams.log.internal.ModelScope;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ServiceLogTest {
  private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void textHasTimeLevelModelAndEventButForTheLinesThatScriptsRead() {
    try (ServiceLog log = open(LogFormat.TEXT)) {
      ModelScope.run("fraud", () -> LogEvent.STALL_BEGAN.log("No verdicts"));
      LogEvent.NOTE.log("100% of {0} and {}");
      LogEvent.SERVING.log("Serving fraud.");
      log.fail("the disk is full", 2, null);
    }
    assertThat(out.toString().lines()).containsExactly("Serving fraud.");
    assertThat(err.toString().replaceAll("(?m)^" + TIME, "TIME").lines())
        .containsExactly(
            "TIME WARN  fraud stall.began: No verdicts",
            "TIME INFO  - note: 100% of {0} and {}",
            "error: the disk is full");
  }

  @Test
  void jsonIsAllThatIsPrinted() {
    try (ServiceLog log = open(LogFormat.JSON)) {
      ModelScope.run("fraud", () -> LogEvent.RANKER_PINNED.log("Pinned", Map.of("ranker", 2)));
      log.fail("the disk is full", 2, null);
    }
    List<JsonNode> lines =
        out.toString().lines().<JsonNode>map(line -> Json.object(line, "a line")).toList();
    assertThat(err.toString()).isEmpty();
    assertThat(lines).hasSize(2).allMatch(line -> line.path("time").asText().matches(TIME));
    assertThat(lines.get(0).toString())
        .endsWith(
            "'level':'info','event':'ranker.pinned','model':'fraud','message':'Pinned','ranker':2}"
                .replace('\'', '"'));
    assertThat(lines.get(1).path("model").isNull()).isTrue();
    assertThat(lines.get(1).path("exitCode").asInt()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(LogFormat.class)
  void aUsersTextCannotBreakOrFloodALine(LogFormat format) {
    String text = "a\r\nb\u2028c\u0085d\u001B[2J\u202E\"" + "x".repeat(50_000);
    try (ServiceLog log = open(format)) {
      LogEvent.MODEL_VERSION.log(text, Map.of("modelVersion", text));
      log.flush();
    }
    assertThat((out.toString() + err).strip())
        .contains("a b c d?[2J?")
        .matches("[ -~]+")
        .hasSizeLessThan(5_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sent hunter2-token twice               | sent *** twice
          Authorization: Bearer 0123456789abcdef | Authorization: Bearer ***
          username="ann" password="a b";         | username="ann" password=***;
          http://ann:pw@studio/?token=abc&page=2 | http://***@studio/?token=***&page=2
          the Bearer token is missing            | the Bearer token is missing
          """)
  void secretsAreHidden(String text, String shown) {
    try (ServiceLog log = open(LogFormat.TEXT)) {
      LogEvent.WARNING.log(text);
      log.flush();
    }
    assertThat(err.toString().strip()).endsWith("warning: " + shown);
  }

  @Test
  void theFileAlsoGetsEarlierLinesLibrariesAndTraces(@TempDir Path folder) throws IOException {
    LogRecord library = new LogRecord(Level.WARNING, "Lost a node");
    library.setLoggerName("org.apache.kafka.Client");
    library.setInstant(Instant.EPOCH);
    library.setThrown(new IOException("password=abc"));
    try (ServiceLog log = open(LogFormat.TEXT)) {
      LogEvent.NOTE.log("Early");
      Logs.toFile(folder).close();
      log.publish(library);
    }
    assertThat(err.toString()).contains("Early").doesNotContain("Lost a node");
    assertThat(Files.readString(folder.resolve("mutarank-0.log")))
        .containsSubsequence(
            "note: Early",
            "1970-01-01T00:00:00.000Z WARN  - library: org.apache.kafka.Client: Lost a node",
            "\tjava.io.IOException: password=***");
  }

  private ServiceLog open(LogFormat format) {
    return ServiceLog.open(
        format,
        Map.of("LABEL_STUDIO_TOKEN", "hunter2-token"),
        new PrintWriter(out, true),
        new PrintWriter(err, true));
  }
}
