package dev.mutarank.schemas;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The answer to a claim, as plain JSON.
 *
 * @param format the version of this record's layout
 * @param request as the claim gave it
 * @param until when the input's lease ends, whoever holds it, in milliseconds since 1970
 */
public record Grant(
    int format, String id, String labeler, String request, Result result, long until) {
  public static final int FORMAT = 1;

  /** What came of a claim. */
  public enum Result {
    @JsonProperty("granted")
    GRANTED,
    @JsonProperty("released")
    RELEASED,
    @JsonProperty("taken")
    TAKEN,
    @JsonProperty("not-pending")
    NOT_PENDING
  }

  /**
   * Reads a record of the grants topic.
   *
   * @throws BadRecordException if the bytes are not one
   */
  public static Grant decode(byte[] json) {
    return PlainJson.read(json, Grant.class);
  }

  public byte[] encode() {
    return PlainJson.write(this);
  }
}
