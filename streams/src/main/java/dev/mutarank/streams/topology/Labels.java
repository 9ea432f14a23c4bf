package dev.mutarank.streams.topology;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.kafka.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;

/** Keeps each input's current label, and tells the trainer of it. */
final class Labels {
  private final Ledger ledger;
  private final Outbox outbox;
  private final MeterRegistry metrics;

  Labels(Ledger ledger, Outbox outbox, MeterRegistry metrics) {
    this.ledger = ledger;
    this.outbox = outbox;
    this.metrics = metrics;
  }

  boolean has(String id) {
    return ledger.labels().find(id).isPresent();
  }

  /** Stores the label unless a later one is known. Returns whether the input's class is news. */
  boolean accept(LabelRecord label) {
    boolean timed = label.getTime() != 0;
    // A time in the future would block every correction until then.
    label.setTime(timed ? Math.min(label.getTime(), outbox.now()) : outbox.now());
    Optional<LabelRecord> known = ledger.labels().find(label.getId());
    if (known.isPresent() && known.get().getTime() > label.getTime()) {
      count("outdated");
      return false;
    }
    boolean repeated = known.isPresent() && known.get().getLabel().equals(label.getLabel());
    if (timed || !repeated) {
      ledger.labels().put(label.getId(), label);
    }
    count(repeated ? "repeated" : known.isPresent() ? "corrected" : "new");
    return !repeated;
  }

  /**
   * Publishes the label with the features that the input had when it left the queue, if they are
   * known.
   */
  void announce(String id, long firstLabeledAt) {
    Feedback feedback =
        new Feedback(
            ledger.labels().find(id).orElseThrow(),
            firstLabeledAt,
            ledger.retired().find(id).orElse(null));
    outbox.send(Topic.FEEDBACK, id, AvroCodec.FEEDBACK.encode(feedback));
  }

  private void count(String event) {
    metrics.counter("mutarank.labels", "event", event).increment();
  }
}
