package dev.mutarank.streams.log.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.archive.Json;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.event.Level;

/**
 * What a serving process tells its log. Each event has an SLF4J logger of its own, named {@link
 * #LOGGERS}, a dot and its word. Users filter on the words, so none may change.
 */
public enum LogEvent {
  STARTED("started", Level.INFO),
  SERVING("serving", Level.INFO),
  STOPPED("stopped", Level.INFO),
  FAILED("failed", Level.ERROR),
  MODEL_FAILED("model.failed", Level.ERROR),
  MODEL_RESTARTED("model.restarted", Level.INFO),
  MODEL_VERSION("model.version", Level.INFO),
  RANKER_ACTIVE("ranker.active", Level.INFO),
  RANKER_PUBLISHED("ranker.published", Level.INFO),
  RANKER_PROMOTED("ranker.promoted", Level.INFO),
  RANKER_PINNED("ranker.pinned", Level.INFO),
  RANKER_UNPINNED("ranker.unpinned", Level.INFO),
  RANKER_ROLLED_BACK("ranker.rolled-back", Level.INFO),
  RANKER_REJECTED("ranker.rejected", Level.WARN),
  ALARM_RAISED("alarm.raised", Level.WARN),
  ALARM_CLEARED("alarm.cleared", Level.INFO),
  COMPARISON("comparison", Level.INFO),
  DEAD_LETTERS("dead-letters", Level.WARN),
  STALL_BEGAN("stall.began", Level.WARN),
  STALL_ENDED("stall.ended", Level.INFO),
  NOTE("note", Level.INFO),
  WARNING("warning", Level.WARN);

  public static final String LOGGERS = "dev.mutarank.event";

  /** The key under which SLF4J's MDC holds an event's details, as JSON, while it is logged. */
  public static final String DETAILS = "mutarank.details";

  /** Takes events, as {@code LogEvent::log} does. */
  @FunctionalInterface
  public interface Sink {
    void log(LogEvent event, String message, Map<String, ?> details);
  }

  private final String word;
  private final Level level;

  LogEvent(String word, Level level) {
    this.word = word;
    this.level = level;
  }

  public String word() {
    return word;
  }

  public void log(String message) {
    log(message, Map.of());
  }

  /** {@code details} repeat facts of the message for programs, as texts, numbers or lists. */
  public void log(String message, Map<String, ?> details) {
    MDC.put(DETAILS, new String(Json.bytes(new TreeMap<>(details)), UTF_8));
    try {
      LoggerFactory.getLogger(LOGGERS + "." + word).atLevel(level).log("{}", message);
    } finally {
      MDC.remove(DETAILS);
    }
  }
}
