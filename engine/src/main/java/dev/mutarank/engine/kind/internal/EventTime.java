package dev.mutarank.engine.kind.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.JsonLines;
import dev.mutarank.engine.files.Numbers;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;

/** Reads when an input happened from one of its fields. With an empty name, no input says. */
public record EventTime(String field) {
  public static final EventTime NONE = new EventTime("");

  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT);

  /**
   * A number as it stands, a date as milliseconds since 1970, or NaN where the input has no time.
   * Only the order of times matters, so a date without an offset is taken as UTC.
   */
  double of(ParsedInput input) {
    String text = field.isEmpty() ? "" : JsonLines.cell(input.fields().path(field)).strip();
    if (text.isEmpty()) {
      return Double.NaN;
    }
    double number = Numbers.parse(text);
    return Double.isFinite(number) ? number : millis(text);
  }

  private double millis(String text) {
    try {
      TemporalAccessor parts = ISO.parse(text.replace(' ', 'T'));
      return (double)
          OffsetDateTime.of(
                  LocalDate.from(parts),
                  Objects.requireNonNullElse(
                      parts.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT),
                  Objects.requireNonNullElse(parts.query(TemporalQueries.offset()), ZoneOffset.UTC))
              .toInstant()
              .toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw new BadInputException(
          "the time in %s is %s; write a number, or a date like 2026-01-31 or 2026-01-31T12:00:00Z, or correct --time-field"
              .formatted(quote(field), quote(text)),
          e);
    }
  }
}
