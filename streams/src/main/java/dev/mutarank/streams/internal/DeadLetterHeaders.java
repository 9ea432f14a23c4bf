package dev.mutarank.streams.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.streams.kafka.internal.RecordSizes;
import dev.mutarank.streams.log.internal.LogEvent;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** What a dead letter says of its record: why it failed, and where it first was. */
public record DeadLetterHeaders(
    String cause, String detail, String topic, int partition, long offset) {
  /** Marks a dead letter that holds only the start of its record. */
  public static final String TRUNCATED = "mutarank.truncated";

  /** Marks an input that is sent again from the dead letters, with the time of its dead letter. */
  private static final String RESENT = "resent";

  public static Headers markResent(Headers headers, long diedAt) {
    return headers.add("mutarank." + RESENT, String.valueOf(diedAt).getBytes(UTF_8));
  }

  /** The time of the dead letter that a record was sent from, if it was. */
  public static Optional<Long> diedAt(Headers headers) {
    return headers.lastHeader("mutarank." + RESENT) == null
        ? Optional.empty()
        : Optional.of(number(headers, RESENT));
  }

  public Headers toHeaders() {
    return new RecordHeaders()
        .add("mutarank.cause", cause.getBytes(UTF_8))
        .add("mutarank.detail", RecordSizes.shortened(detail).getBytes(UTF_8))
        .add("mutarank.topic", topic.getBytes(UTF_8))
        .add("mutarank.partition", String.valueOf(partition).getBytes(UTF_8))
        .add("mutarank.offset", String.valueOf(offset).getBytes(UTF_8));
  }

  /** Tells the log of a new dead letter. */
  public void log() {
    LogEvent.DEAD_LETTERS.log(
        "%s, at %s partition %d offset %d: %s"
            .formatted(cause, topic, partition, offset, RecordSizes.shortened(detail)),
        Map.of(
            "cause", cause, "count", 1, "topic", topic, "partition", partition, "offset", offset));
  }

  public static DeadLetterHeaders of(Headers headers) {
    return new DeadLetterHeaders(
        text(headers, "cause"),
        text(headers, "detail"),
        text(headers, "topic"),
        (int) number(headers, "partition"),
        number(headers, "offset"));
  }

  private static long number(Headers headers, String name) {
    return Optional.of(text(headers, name))
        .filter(digits -> digits.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .orElse(-1L);
  }

  private static String text(Headers headers, String name) {
    return Optional.ofNullable(headers.lastHeader("mutarank." + name))
        .map(Header::value)
        .map(value -> new String(value, UTF_8))
        .orElse("");
  }
}
