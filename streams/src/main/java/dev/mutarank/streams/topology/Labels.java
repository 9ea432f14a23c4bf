package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.internal.Action;
import dev.mutarank.schemas.avro.internal.Lesson;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.review.internal.Step;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each input's current label, and tells the trainer, the audit, the graph and the queue's
 * readers of it. Where an id's content was replaced, the store holds a skip with the time of that,
 * whose author is the labeler who held the earlier content.
 */
record Labels(Partition partition, Auditor auditor) {
  private static final Logger LOG = LoggerFactory.getLogger(Labels.class);

  boolean has(String id) {
    return find(id).isPresent();
  }

  /** Empty if it has none. */
  String of(String id) {
    return find(id).map(LabelRecord::getLabel).orElse("");
  }

  /** Stores the label unless a later one is known. Returns whether the class changed. */
  boolean accept(LabelRecord label) {
    label.setLabel(partition.bundle().spellLabel(label.getLabel()));
    boolean timed = label.getTime() != 0;
    // A time in the future would block every correction until then.
    label.setTime(timed ? Math.min(label.getTime(), partition.now()) : partition.now());
    Optional<LabelRecord> stored = store().find(label.getId());
    if (stored.isPresent() && stored.get().getTime() > label.getTime()) {
      count("outdated");
      return false;
    }
    Optional<LabelRecord> known = stored.filter(Labels::isLabel);
    boolean repeated = known.isPresent() && known.get().getLabel().equals(label.getLabel());
    if (timed || !repeated) {
      store().put(label.getId(), label);
    }
    count(repeated ? "repeated" : known.isPresent() ? "corrected" : "new");
    if (known.isEmpty()) {
      auditor.countLabel();
    }
    if (!repeated && partition.bundle().task().isStray(label.getLabel())) {
      LOG.warn(
          "Labels such as {} {}, and count as its mistakes; undo them if they are misspelled, or meant for another model",
          BadInputException.quote(label.getLabel()),
          partition.bundle().task().strayInWords());
    }
    return !repeated;
  }

  /** Lets a label of that time win, even if the last one was stamped by a clock that ran ahead. */
  void backdate(String id, long time) {
    store()
        .find(id)
        .filter(stored -> stored.getTime() > time)
        .ifPresent(stored -> store().put(id, LabelRecord.newBuilder(stored).setTime(time).build()));
  }

  /**
   * Publishes the label with the features that the input had when it left the queue, if they are
   * known.
   */
  void announce(String id, long firstLabeledAt) {
    Optional<StoredInput> stored = partition.stores().retired().find(id);
    teach(id, firstLabeledAt, stored);
    long signature = stored.map(one -> one.getScored().getSignature()).orElse(Signature.NONE);
    if (signature != Signature.NONE) {
      partition
          .outbox()
          .send(Topic.SETTLED, id, HexFormat.of().toHexDigits(signature).getBytes(UTF_8));
    }
    auditor.onLabel(id, find(id).orElseThrow().getLabel());
  }

  /** Tells those that learn from the label: the trainer, and a node's neighbours. */
  void teach(String id, long firstLabeledAt, Optional<StoredInput> stored) {
    LabelRecord label = find(id).orElseThrow();
    Feedback feedback =
        new Feedback(
            label, firstLabeledAt, stored.map(one -> one.getScored().getFeatures()).orElse(null));
    Headers headers = new RecordHeaders();
    stored
        .filter(one -> one.getVector() != null)
        .map(
            one ->
                new Lesson(LiveRecords.newestFeatures(one), one.getVector(), auditor.chanceOf(id)))
        .ifPresent(lesson -> LiveRecords.addTo(headers, lesson));
    partition.outbox().send(Topic.FEEDBACK, id, AvroCodec.FEEDBACK.encode(feedback), headers);
    tellNeighbours(id, label.getLabel());
  }

  /**
   * Removes the input's label from the store and from every topic that announced it, even if it was
   * for earlier content.
   */
  void retract(String id) {
    Optional<LabelRecord> stored = store().find(id);
    if (stored.isPresent()) {
      count("undone");
      stored.filter(Labels::isLabel).ifPresent(label -> store().remove(id));

      Stream.of(Topic.FEEDBACK, Topic.EXAMPLES, Topic.SETTLED)
          .forEach(topic -> partition.outbox().send(topic, id, null));
      auditor.onLabel(id, "");
      tellNeighbours(id, "");
    }
  }

  /**
   * The id has other content since {@code sentAt}, to which no earlier label applies. What was
   * announced stands. Content that was {@code overtaken} by the label is not later than that.
   */
  void supersede(String id, long sentAt, String holder, boolean overtaken) {
    long since =
        overtaken
            ? sentAt
            : Math.max(
                sentAt,
                find(id).map(label -> Math.min(label.getTime() + 1, partition.now())).orElse(0L));
    Histories histories = new Histories(partition);
    histories.add(histories.of(id), new Step(Action.NEW_CONTENT, "", "", partition.now()));
    store().put(id, new LabelRecord(id, "", true, holder, since));
  }

  /**
   * Whether the label or skip was decided before the id's content was replaced, or by a labeler who
   * has not claimed it since.
   */
  boolean isForEarlierContent(LabelRecord label, String holder) {
    return store()
        .find(label.getId())
        .filter(LabelRecord::getSkipped)
        .filter(
            mark ->
                label.getTime() != 0
                    ? label.getTime() < mark.getTime()
                    : !mark.getAuthor().isEmpty()
                        && mark.getAuthor().equals(label.getAuthor())
                        && !holder.equals(label.getAuthor()))
        .isPresent();
  }

  /** Whether the id's content was replaced by one that was sent after that time. */
  boolean isReplacedSince(String id, long time) {
    return store().find(id).filter(mark -> mark.getSkipped() && mark.getTime() > time).isPresent();
  }

  /** Whether the label or skip will be dropped, for its time or for its author. */
  boolean isOutdated(LabelRecord label, String holder) {
    return isForEarlierContent(label, holder)
        || (label.getTime() != 0
            && find(label.getId()).filter(known -> known.getTime() > label.getTime()).isPresent());
  }

  /** Removes whatever the store and the graph log hold of the id's label, and its history. */
  void erase(String id) {
    if (has(id)) {
      partition
          .graph()
          .surroundings()
          .label(id, "")
          .ifPresent(change -> partition.outbox().send(Topic.GRAPH_LOG, change.key(), null));
    }
    store().remove(id);
    new Histories(partition).erase(id);
    partition.stores().overtaking().erase(id);
  }

  private void tellNeighbours(String id, String label) {
    partition
        .graph()
        .surroundings()
        .label(id, label)
        .ifPresent(
            change ->
                partition
                    .outbox()
                    .send(Topic.GRAPH_LOG, change.key(), change.json().getBytes(UTF_8)));
  }

  private Optional<LabelRecord> find(String id) {
    return store().find(id).filter(Labels::isLabel);
  }

  private static boolean isLabel(LabelRecord stored) {
    return !stored.getSkipped();
  }

  private AvroStore<LabelRecord> store() {
    return partition.stores().labels();
  }

  void count(String event) {
    partition.topology().metrics().counter("mutarank.labels", "event", event).increment();
  }
}
