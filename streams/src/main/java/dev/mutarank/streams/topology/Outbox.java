package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Writes a processor's records, stamped with the time of writing so that retention starts then. */
record Outbox(ProcessorContext<byte[], byte[]> context, MeterRegistry metrics) {
  /** Leaves room for the key and headers of a dead letter. */
  private static final int LARGEST_PART = Deployment.LARGEST_MESSAGE / 2 - (64 << 10);

  static String sinkOf(Topic topic) {
    return "to-" + topic.suffix();
  }

  long now() {
    return context.currentSystemTimeMs();
  }

  /** Writes under an input's id; a null value is a tombstone. */
  void send(Topic topic, String id, byte @Nullable [] value) {
    send(topic, id, value, new RecordHeaders());
  }

  void send(Topic topic, String id, byte @Nullable [] value, Headers headers) {
    context.forward(new Record<>(id.getBytes(UTF_8), value, now(), headers), sinkOf(topic));
  }

  /** The record being processed, with its place in its topic. */
  Original original(Record<byte[], byte[]> record) {
    org.apache.kafka.streams.processor.api.RecordMetadata place =
        context.recordMetadata().orElseThrow();
    return new Original(
        place.topic(), place.partition(), place.offset(), wrap(record.key()), wrap(record.value()));
  }

  /** Writes the original key and value, with the cause and their first place in headers. */
  void deadLetter(Original original, DeadLetterCause cause, @Nullable String detail) {
    Headers headers =
        new RecordHeaders()
            .add("mutarank.cause", cause.tag().getBytes(UTF_8))
            .add("mutarank.detail", String.valueOf(detail).getBytes(UTF_8))
            .add("mutarank.topic", original.getTopic().getBytes(UTF_8))
            .add("mutarank.partition", String.valueOf(original.getPartition()).getBytes(UTF_8))
            .add("mutarank.offset", String.valueOf(original.getOffset()).getBytes(UTF_8));
    byte[] key = truncated(original.getKey(), headers);
    byte[] value = truncated(original.getValue(), headers);
    context.forward(new Record<>(key, value, now(), headers), sinkOf(Topic.DEAD_LETTERS));
    metrics.counter("mutarank.dead.letters", "cause", cause.tag()).increment();
  }

  private static byte @Nullable [] truncated(@Nullable ByteBuffer part, Headers headers) {
    if (part == null || part.remaining() <= LARGEST_PART) {
      return Envelopes.bytesOrNull(part);
    }
    headers.add("mutarank.truncated", "true".getBytes(UTF_8));
    return AvroCodec.array(part.slice(part.position(), LARGEST_PART));
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }
}
