package dev.mutarank.schemas;

/**
 * A pending input's place in the queue. It travels as plain JSON, so that any consumer can read it.
 *
 * @param format the version of this record's layout
 * @param score the probability that the model is wrong
 * @param predicted the model's answer
 * @param ranker the version of the ranker that gave the score
 * @param admittedAt milliseconds since 1970
 * @param claimedBy the labeler who last claimed it, or empty
 * @param claimedUntil when that lease ends; the input is free again from then
 */
public record Priority(
    int format,
    String id,
    float score,
    String predicted,
    String reason,
    String bundle,
    int ranker,
    long admittedAt,
    String claimedBy,
    long claimedUntil) {
  public static final int FORMAT = 1;

  /**
   * Reads a record of the priority topic.
   *
   * @throws BadRecordException if the bytes are not one
   */
  public static Priority decode(byte[] json) {
    return PlainJson.read(json, Priority.class);
  }

  public byte[] encode() {
    return PlainJson.write(this);
  }

  /** The same item under a lease. */
  public Priority claimed(String labeler, long until) {
    return new Priority(
        format, id, score, predicted, reason, bundle, ranker, admittedAt, labeler, until);
  }
}
