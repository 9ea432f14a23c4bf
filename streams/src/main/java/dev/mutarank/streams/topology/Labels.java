package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.kind.Signature;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.streams.kafka.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps each input's current label, and tells the trainer, the audit and the queue's readers of it.
 */
record Labels(PartitionStores stores, Outbox outbox, MeterRegistry metrics, Auditor auditor) {

  boolean has(String id) {
    return stores.labels().find(id).isPresent();
  }

  /** Stores the label unless a later one is known. Returns whether the class is new or changed. */
  boolean accept(LabelRecord label) {
    boolean timed = label.getTime() != 0;
    // A time in the future would block every correction until then.
    label.setTime(timed ? Math.min(label.getTime(), outbox.now()) : outbox.now());
    Optional<LabelRecord> known = stores.labels().find(label.getId());
    if (known.isPresent() && known.get().getTime() > label.getTime()) {
      count("outdated");
      return false;
    }
    boolean repeated = known.isPresent() && known.get().getLabel().equals(label.getLabel());
    if (timed || !repeated) {
      stores.labels().put(label.getId(), label);
    }
    count(repeated ? "repeated" : known.isPresent() ? "corrected" : "new");
    if (known.isEmpty()) {
      auditor.countLabel();
    }
    return !repeated;
  }

  /**
   * Publishes the label with the features that the input had when it left the queue, if they are
   * known.
   */
  void announce(String id, long firstLabeledAt) {
    LabelRecord label = stores.labels().find(id).orElseThrow();
    Optional<ScoredRecord> scored = stores.retired().find(id);
    Feedback feedback =
        new Feedback(label, firstLabeledAt, scored.map(ScoredRecord::getFeatures).orElse(null));
    outbox.send(Topic.FEEDBACK, id, AvroCodec.FEEDBACK.encode(feedback));
    long signature = scored.map(ScoredRecord::getSignature).orElse(Signature.NONE);
    if (signature != Signature.NONE) {
      outbox.send(Topic.SETTLED, id, HexFormat.of().toHexDigits(signature).getBytes(UTF_8));
    }
    auditor.onLabel(id, label.getLabel());
  }

  /** Removes the input's label from the store and from every topic that announced it. */
  void retract(String id) {
    if (has(id)) {
      count("undone");
      stores.labels().remove(id);
      Stream.of(Topic.FEEDBACK, Topic.EXAMPLES, Topic.SETTLED)
          .forEach(topic -> outbox.send(topic, id, null));
      auditor.onLabel(id, "");
    }
  }

  private void count(String event) {
    metrics.counter("mutarank.labels", "event", event).increment();
  }
}
