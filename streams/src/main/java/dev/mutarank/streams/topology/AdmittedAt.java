package dev.mutarank.streams.topology;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.TimestampExtractor;

/**
 * Tells the owner when a record was written to the events or the desk topic. As with {@link
 * SentAt}, Kafka Streams goes on by the wall clock, and so takes turns between the topics.
 *
 * @param headStartMs for how long the topic's records go before those that others have in hand
 */
record AdmittedAt(long headStartMs) implements TimestampExtractor {
  static final AdmittedAt IN_TURN = new AdmittedAt(0);
  static final AdmittedAt FIRST = new AdmittedAt(1_000);

  private static final String HEADER = "mutarank.admitted";

  @Override
  public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
    SentAt.keepTime(record, HEADER);
    return System.currentTimeMillis() - headStartMs;
  }

  /** For a record that has passed {@link #extract}. */
  static long of(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    return ByteBuffer.wrap(header.value()).getLong();
  }
}
