package dev.mutarank.streams;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.ForgetRecord;
import dev.mutarank.schemas.avro.Receipt;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Has the topology erase inputs. */
public final class Erasure {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Erasure() {}

  /** Returns each id's receipt once its erasure is committed. */
  public static Map<String, Receipt> of(Collection<String> ids, Deployment deployment) {
    Map<String, String> byRequest = new HashMap<>();
    Map<String, Receipt> receipts = new HashMap<>();
    try (TopicReader answers = new TopicReader(deployment, Topic.RECEIPTS);
        TopicWriter writer = new TopicWriter(deployment)) {
      answers.skipToEnd();
      for (String id : ids) {
        String request = UUID.randomUUID().toString();
        byRequest.put(request, id);
        writer.write(Topic.EVENTS, id, AvroCodec.FORGET.encode(new ForgetRecord(id, request)));
      }
      writer.flush();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!byRequest.isEmpty()) {
        if (System.nanoTime() > deadline) {
          throw new KafkaUnavailableException(
              "the topology did not confirm the erasure in %d s; it is done as soon as 'mutarank run' is up, so start that and ask again"
                  .formatted(PATIENCE.toSeconds()));
        }
        answers.poll(
            (request, value) ->
                Optional.ofNullable(byRequest.remove(request))
                    .ifPresent(id -> receipts.put(id, AvroCodec.RECEIPT.decode(value))));
      }
    }
    return receipts;
  }
}
