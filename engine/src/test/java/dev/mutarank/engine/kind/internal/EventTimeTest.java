package dev.mutarank.engine.kind.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Input;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest {
  private static double read(String json) {
    return new EventTime("at").of(new ParsedInput(new Input("1", "{\"at\":" + json + "}")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "86400000",
        "\"86400000\"",
        "\"1970-01-02\"",
        "\"1970-01-02 00:00\"",
        "\"1970-01-02T00:00:00.000Z\"",
        "\"1970-01-02T01:30:00+01:30\"",
        "\"1970-01-01 22:00:00-0200\"",
        "\"1970-01-02 02:00:00+02\""
      })
  void theUsualSpellingsOfATimeAgree(String json) {
    assertThat(read(json)).isEqualTo(86_400_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "\"\""})
  void anEmptyTimeIsNone(String json) {
    assertThat(read(json)).isNaN();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"01/02/2026\"", "\"2026-13-01\"", "[1]", "\"+999999999-01-01\""})
  void anyOtherIsRefused(String json) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("'at'", "2026-01-31");
  }
}
