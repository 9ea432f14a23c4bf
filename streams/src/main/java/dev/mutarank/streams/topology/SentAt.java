package dev.mutarank.streams.topology;

import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.TimestampExtractor;

/**
 * Keeps the time at which a producer sent an input in a header, on its way to the input's owner.
 * Kafka Streams itself goes on by the wall clock, so that old inputs do not push ahead of labels
 * and claims.
 */
final class SentAt implements TimestampExtractor {
  private static final String HEADER = "mutarank.sent";

  @Override
  public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
    keepTime(record, HEADER);
    return System.currentTimeMillis();
  }

  /** Copies the record's own time into a header of that name. */
  static void keepTime(ConsumerRecord<?, ?> record, String header) {
    record
        .headers()
        .add(header, ByteBuffer.allocate(Long.BYTES).putLong(record.timestamp()).array());
  }

  /** Just that header, without the producer's own. */
  static Headers copy(Headers headers) {
    return new RecordHeaders(Stream.ofNullable(headers.lastHeader(HEADER)).toList());
  }

  /** When the input was sent, and at the latest {@code now}. */
  static long of(Headers headers, long now) {
    Header header = headers.lastHeader(HEADER);
    return header == null || header.value() == null || header.value().length != Long.BYTES
        ? now
        : Math.min(now, ByteBuffer.wrap(header.value()).getLong());
  }
}
