package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.streams.internal.DeadLetterHeaders;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.internal.RecordSizes;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a processor's records, stamped with the time of writing so that retention starts then. */
record Outbox(ProcessorContext<byte[], byte[]> context, MeterRegistry metrics, RecordSizes sizes) {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);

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
    DeadLetterHeaders about =
        new DeadLetterHeaders(
            cause.tag(),
            String.valueOf(detail),
            original.getTopic(),
            original.getPartition(),
            original.getOffset());
    about.log();
    Headers headers = about.toHeaders();
    byte[] key = truncated(original.getKey(), sizes.deadLetter() / 2, headers);
    byte[] value =
        truncated(
            original.getValue(), sizes.deadLetter() - (key == null ? 0 : key.length), headers);
    context.forward(new Record<>(key, value, now(), headers), sinkOf(Topic.DEAD_LETTERS));
    metrics.counter("mutarank.dead.letters", "cause", cause.tag()).increment();
  }

  /**
   * Does a record's work. Any failure but Kafka's own would recur after a restart, so it makes a
   * dead letter.
   */
  void orDeadLetter(Original original, Runnable work) {
    try {
      work.run();
    } catch (BadRecordException | BadInputException e) {
      deadLetter(original, DeadLetterCause.MALFORMED, e.getMessage());
    } catch (KafkaException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      LOG.warn(
          "The record at {} partition {} offset {} caused a failure, and is a dead letter: {}",
          original.getTopic(),
          original.getPartition(),
          original.getOffset(),
          e.getClass().getName(),
          e);
      deadLetter(original, DeadLetterCause.FAILED, e.toString());
    }
  }

  private static byte @Nullable [] truncated(@Nullable ByteBuffer part, int most, Headers headers) {
    if (part == null || part.remaining() <= most) {
      return Envelopes.bytesOrNull(part);
    }
    headers.add(DeadLetterHeaders.TRUNCATED, "true".getBytes(UTF_8));
    return AvroCodec.array(part.slice(part.position(), most));
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }
}
