package dev.mutarank.schemas;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A pending input's place in the queue. It travels as plain JSON, so that any consumer can read it.
 *
 * @param format the version of this record's layout
 * @param score the probability that the model is wrong
 * @param predicted the model's answer
 * @param ranker the version of the ranker that gave the score
 * @param admittedAt milliseconds since 1970
 */
public record Priority(
    int format,
    String id,
    float score,
    String predicted,
    String reason,
    String bundle,
    int ranker,
    long admittedAt) {
  public static final int FORMAT = 1;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);
  private static final ObjectReader READER = JSON.readerFor(Priority.class);
  private static final ObjectWriter WRITER = JSON.writerFor(Priority.class);

  /**
   * Reads a record of the priority topic.
   *
   * @throws BadRecordException if the bytes are not one
   */
  public static Priority decode(byte[] json) {
    try {
      Priority priority = READER.readValue(json);
      if (priority == null) {
        throw new IOException("it is null");
      }
      return priority;
    } catch (IOException e) {
      throw new BadRecordException("the value is not a priority record", e);
    }
  }

  public byte[] encode() {
    try {
      return WRITER.writeValueAsBytes(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
