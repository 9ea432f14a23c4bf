package dev.mutarank.app.internal.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.log.internal.LogEvent;
import dev.mutarank.streams.log.internal.ModelScope;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.MDC;

/**
 * One entry of the log.
 *
 * @param source the name of the logger
 * @param model empty if it is about the whole process
 */
record LogLine(
    Instant time,
    String level,
    String source,
    Optional<String> model,
    String message,
    ObjectNode details,
    Optional<Throwable> thrown) {
  /** The event of a warning by Kafka or another library. */
  static final String LIBRARY = "library";

  private static final String EVENTS = LogEvent.LOGGERS + ".";
  private static final int LONGEST_TEXT = 2_000;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Must be called on the thread that logs, which holds the model and the details. */
  static LogLine of(LogRecord record, String message) {
    int level = record.getLevel().intValue();
    return new LogLine(
        record.getInstant(),
        level > Level.WARNING.intValue()
            ? "error"
            : level == Level.WARNING.intValue() ? "warn" : "info",
        String.valueOf(record.getLoggerName()),
        ModelScope.current(),
        message,
        Optional.ofNullable(MDC.get(LogEvent.DETAILS))
            .map(json -> Json.object(json, "an event"))
            .orElseGet(JsonNodeFactory.instance::objectNode),
        Optional.ofNullable(record.getThrown()));
  }

  String event() {
    if (hasOwnEvent()) {
      return source.substring(EVENTS.length());
    }
    return source.startsWith("dev.mutarank") ? LogEvent.WARNING.word() : LIBRARY;
  }

  boolean hasOwnEvent() {
    return source.startsWith(EVENTS);
  }

  boolean is(LogEvent event) {
    return event().equals(event.word());
  }

  /** This line as the last of {@code count} that were held back. */
  LogLine summing(long count, Instant now) {
    return new LogLine(
        now,
        level,
        source,
        model,
        String.format(Locale.ROOT, "%,d more, of which the last: %s", count, message),
        details.deepCopy().put("count", count),
        thrown);
  }

  /** One line. In text, a stack trace follows on lines that start with a tab. */
  String format(LogFormat format, Secrets secrets, boolean withTrace) {
    String words = clean(event().equals(LIBRARY) ? source + ": " + message : message, secrets);
    List<String> trace =
        thrown.filter(any -> withTrace).stream()
            .flatMap(LogLine::trace)
            .map(line -> clean(line.strip(), secrets))
            .toList();
    return format == LogFormat.JSON ? json(words, trace, secrets) : text(words, trace);
  }

  private String text(String words, List<String> trace) {
    return "%s %-5s %s %s: %s%s"
        .formatted(
            TIME.format(time),
            level.toUpperCase(Locale.ROOT),
            model.orElse("-"),
            event(),
            words,
            trace.stream()
                .map(line -> System.lineSeparator() + "\t" + line)
                .collect(Collectors.joining()));
  }

  private String json(String words, List<String> trace, Secrets secrets) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", TIME.format(time))
            .put("level", level)
            .put("event", event())
            .put("model", model.orElse(null))
            .put("message", words);
    for (Map.Entry<String, JsonNode> detail : details.properties()) {
      JsonNode value = detail.getValue();
      json.set(
          detail.getKey(),
          value.isTextual() ? json.textNode(clean(value.asText(), secrets)) : value);
    }
    if (!trace.isEmpty()) {
      json.put("trace", String.join("\n", trace));
    }
    return json.toString();
  }

  /** A bounded text without secrets, which can neither break its line nor reorder it on screen. */
  static String clean(String text, Secrets secrets) {
    String hidden = secrets.hideIn(text);
    return Terminal.printable(
            hidden.length() > LONGEST_TEXT ? hidden.substring(0, LONGEST_TEXT) + "..." : hidden)
        .replaceAll("[\\u202A-\\u202E\\u2066-\\u2069\\p{Cs}]", "?");
  }

  private static Stream<String> trace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return trace.toString().lines();
  }
}
