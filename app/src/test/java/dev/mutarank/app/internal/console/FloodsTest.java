package dev.mutarank.app.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.mutarank.streams.log.internal.LogEvent;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FloodsTest {
  private static final String DEAD = LogEvent.LOGGERS + "." + LogEvent.DEAD_LETTERS.word();

  private final List<LogLine> told = new ArrayList<>();
  private final Deque<Runnable> timers = new ArrayDeque<>();
  private final Floods floods = new Floods(told::add, (delay, job) -> timers.add(job));

  @Test
  void deadLettersAreSummedUntilARoundHasNone() {
    add(1_501, DEAD, "fraud", "bad-json");
    timers.remove().run();
    add(2, DEAD, "fraud", "bad-json");
    timers.remove().run();
    timers.remove().run();
    assertThat(timers).isEmpty();
    add(1, DEAD, "fraud", "bad-json");
    assertThat(told)
        .extracting(LogLine::message)
        .containsExactly(
            "row 1",
            "1,500 more, of which the last: row 1501",
            "2 more, of which the last: row 2",
            "row 1");
    assertThat(told.get(1).details().path("count").asLong()).isEqualTo(1_500);
  }

  @Test
  void oneFloodHidesNoOtherModelCauseOrEvent() {
    add(9, DEAD, "fraud", "bad-json");
    add(9, DEAD, "fraud", "too-large");
    add(9, DEAD, "churn", "bad-json");
    add(9, LogEvent.LOGGERS + "." + LogEvent.ALARM_RAISED.word(), "fraud", "");
    assertThat(told).hasSize(3 + 9);
  }

  @Test
  void aFewWarningsPassAndAFlushTellsTheRestOnce() {
    add(Floods.WARNINGS_TOLD + 3, "org.apache.kafka.Client", "fraud", "");
    floods.flush();
    floods.flush();
    assertThat(told).hasSize(Floods.WARNINGS_TOLD + 1);
    assertThat(told.get(Floods.WARNINGS_TOLD).message()).startsWith("3 more");
  }

  private void add(int count, String source, String model, String cause) {
    for (int row = 1; row <= count; row++) {
      floods.add(
          new LogLine(
              Instant.EPOCH,
              "warn",
              source,
              Optional.of(model),
              "row " + row,
              JsonNodeFactory.instance.objectNode().put("cause", cause),
              Optional.empty()));
    }
  }
}
