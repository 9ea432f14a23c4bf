package dev.mutarank.app.internal.console;

import dev.mutarank.streams.log.internal.LogEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the lines that any record can cause. Of each model's dead letters of one cause the first
 * passes, and of one class's warnings the first few. The rest are counted, and told in one line
 * soon after and then once a minute, until a minute passes without any. Thread-safe.
 */
final class Floods {
  static final Duration FIRST_SUM = Duration.ofSeconds(5);
  static final Duration LATER_SUMS = Duration.ofMinutes(1);
  static final int WARNINGS_TOLD = 5;

  private final Map<Key, Flood> floods = new LinkedHashMap<>();
  private final Consumer<LogLine> sink;
  private final BiConsumer<Duration, Runnable> timer;

  private record Key(Optional<String> model, String source, String cause) {}

  private static final class Flood {
    long seen;
    long held;
    @Nullable LogLine last;
  }

  /** {@code timer} runs a job once, after a delay. */
  Floods(Consumer<LogLine> sink, BiConsumer<Duration, Runnable> timer) {
    this.sink = sink;
    this.timer = timer;
  }

  synchronized void add(LogLine line) {
    if (line.hasOwnEvent() && !line.is(LogEvent.DEAD_LETTERS)) {
      sink.accept(line);
      return;
    }
    Key key = new Key(line.model(), line.source(), line.details().path("cause").asText());
    Flood flood = floods.computeIfAbsent(key, any -> new Flood());
    if (flood.seen == 0) {
      timer.accept(FIRST_SUM, () -> endRound(key, flood, true));
    }
    flood.seen++;
    if (flood.seen <= (line.hasOwnEvent() ? 1 : WARNINGS_TOLD)) {
      sink.accept(line);
    } else {
      flood.held++;
      flood.last = line;
    }
  }

  /** Tells what is held back, without waiting. */
  synchronized void flush() {
    floods.values().forEach(this::tell);
  }

  private synchronized void endRound(Key key, Flood flood, boolean isFirst) {
    if (flood.held == 0 && !isFirst) {
      floods.remove(key);
    } else {
      tell(flood);
      timer.accept(LATER_SUMS, () -> endRound(key, flood, false));
    }
  }

  private void tell(Flood flood) {
    if (flood.last != null) {
      sink.accept(flood.last.summing(flood.held, Instant.now()));
    }
    flood.held = 0;
    flood.last = null;
  }
}
