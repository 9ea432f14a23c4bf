package dev.mutarank.streams.status.internal;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.mutarank.streams.internal.Alarm;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka shows of one deployment, as {@code status --json} prints it.
 *
 * @param roles how many processes have each role that Kafka can see
 * @param bundle null before a pipeline has named one, as is {@code ranker}
 * @param pending the inputs in the queue
 */
public record Status(
    String prefix,
    Map<String, Integer> roles,
    @Nullable String bundle,
    @Nullable Ranker ranker,
    List<Lag> lag,
    Count pending,
    Count labels,
    DeadLetterCounts deadLetters,
    List<Alarm> alarms,
    List<String> topicWarnings,
    Health health,
    List<Problem> problems) {

  /** From best to worst. */
  public enum Health {
    OK,
    /** Inputs are scored, but someone should look. */
    ATTENTION,
    /** Inputs are not scored. */
    DOWN;

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static Health worst(Stream<Health> all) {
      return all.max(Comparator.naturalOrder()).orElse(OK);
    }
  }

  public record Ranker(int version, String method, boolean pinned) {}

  /**
   * What one stage has yet to read.
   *
   * @param unread offsets, of which Kafka's transactions take a few
   * @param waitedSeconds the age of the oldest unread record
   */
  public record Lag(String topic, long unread, long waitedSeconds) {}

  /** A number that is only an upper limit where counting would take long. */
  public record Count(long value, boolean exact) {}

  /**
   * The dead letters of the last day.
   *
   * @param exact false if there were too many to read, so that the counts are lower limits
   * @param lastHour how many of them are that new
   */
  public record DeadLetterCounts(Map<String, Long> byCause, long lastHour, boolean exact) {}

  /** Something wrong, and what to do about it. */
  public record Problem(Health health, String what, String fix) {}
}
