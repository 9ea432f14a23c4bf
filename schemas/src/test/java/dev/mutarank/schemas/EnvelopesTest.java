package dev.mutarank.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import java.nio.ByteBuffer;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvelopesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3|3",
        "\"3\"|3",
        "3.0|3",
        "\" 3.0\"|3",
        "\"007\"|007",
        "\"1.10\"|1.10",
        "true|true",
        "12345678901234567890|12345678901234567890"
      })
  void idsAndLabelsHaveOneSpelling(String json, String text) {
    assertThat(Envelopes.label(null, bytes("{\"id\":" + json + ",\"label\":" + json + "}")))
        .isEqualTo(new LabelRecord(text, text, false, "", 0L));
  }

  @Test
  void aLabelKeepsItsAuthorAndTime() {
    assertThat(
            Envelopes.label(
                bytes("k"),
                bytes(
                    "{\"label\":1,\"author\":\"team-a\",\"time\":\"2030-01-01T01:00:00+01:00\"}")))
        .isEqualTo(new LabelRecord("k", "1", false, "team-a", 1893456000000L));
    assertThat(Envelopes.label(bytes("k"), bytes("{\"skipped\":true,\"time\":1893456000000}")))
        .isEqualTo(new LabelRecord("k", "", true, "", 1893456000000L));
    for (String bad :
        List.of(
            "{\"label\":1,\"time\":1893456000}",
            "{\"label\":1,\"skipped\":true}",
            "{\"skipped\":\"maybe\"}",
            "{\"label\":null}")) {
      assertThatThrownBy(() -> Envelopes.label(bytes("k"), bytes(bad)))
          .isInstanceOf(BadRecordException.class);
    }
  }

  @Test
  void theIdComesFromTheValueOrElseTheKey() {
    assertThat(Envelopes.input(bytes("k"), bytes("{\"id\":\"v\",\"x\":1.50}")))
        .isEqualTo(new InputRecord("v", "{\"x\":1.50}"));
    assertThat(Envelopes.input(bytes("k"), bytes("{}")).getId()).isEqualTo("k");
    assertThat(
            Envelopes.input(bytes("k"), AvroCodec.INPUT.encode(new InputRecord("", "{}"))).getId())
        .isEqualTo("k");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nonsense|neither valid JSON",
        "{\"id\":1} {}|neither valid JSON",
        "[1]|not an object",
        "{}|no \"id\"",
        "{\"id\":[1]}|list or object"
      })
  void saysWhatIsWrong(String value, String message) {
    assertThatThrownBy(() -> Envelopes.input(null, bytes(value)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesARecordPastTheLimit() {
    assertThatThrownBy(() -> Envelopes.input(null, new byte[Envelopes.LARGEST_RECORD + 1]))
        .hasMessageContaining("the limit is");
  }

  @Test
  void aHugeLengthInsideAvroIsRefusedWithoutAllocatingIt() {
    byte[] claimsTwoGigabytes =
        ByteBuffer.allocate(15)
            .put(AvroCodec.INPUT.encode(new InputRecord("a", "")), 0, 10)
            .put(new byte[] {-32, -1, -1, -1, 15})
            .array();
    assertThatThrownBy(() -> Envelopes.input(null, claimsTwoGigabytes))
        .isInstanceOf(BadRecordException.class);
  }

  @Property(tries = 300, seed = "8")
  void damagedBytesGiveAnInputOrABadRecord(
      @ForAll boolean avro, @ForAll @IntRange(max = 200) int place, @ForAll byte damage) {
    byte[] value =
        avro
            ? AvroCodec.INPUT.encode(new InputRecord("node-1", "{}"))
            : bytes("{\"id\":\"node-1\",\"x\":[1.5e3]}");
    value[place % value.length] = damage;
    try {
      assertThat(Envelopes.input(null, value).getId()).isNotBlank();
    } catch (BadRecordException e) {
      assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
