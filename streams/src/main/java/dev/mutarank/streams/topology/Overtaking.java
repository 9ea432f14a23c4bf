package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.LabelRecord;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decisions take the desk topic, past whatever waits on the events topic. This keeps each id's last
 * one with the time of its admission, so that a record which it overtook ends as it would have in
 * order. The notes share the store of the labels.
 */
record Overtaking(AvroStore<Feedback> notes) {
  /** No id starts with a space. */
  private static final String LAST = " ahead/";

  /** A skip is kept apart, since it replaces no label. */
  private static final String SKIP = " ahead-skip/";

  /** The retention of the events topic, and the day for which its last segment may stay. */
  private static final Duration WAIT_ON_EVENTS = Duration.ofDays(8);

  /** Notes a label or skip that holds for any content that was admitted before it. */
  void note(LabelRecord label, long admittedAt) {
    notes.put(
        (label.getSkipped() ? SKIP : LAST) + label.getId(), new Feedback(label, admittedAt, null));
  }

  /** Notes an undo, or a decision that holds only for the content which the viewer saw. */
  void noteSeen(String id, String viewer, long admittedAt) {
    notes.remove(SKIP + id);
    note(new LabelRecord(id, "", false, viewer, 0L), admittedAt);
  }

  /** Who last decided with the content before them; empty if that is not known. */
  String viewer(String id) {
    return after(LAST + id, 0).filter(Overtaking::isSeen).map(LabelRecord::getAuthor).orElse("");
  }

  /** The id has other content now, which nobody has seen. */
  void forgetViewer(String id) {
    notes
        .find(LAST + id)
        .filter(note -> isSeen(note.getLabel()))
        .ifPresent(note -> note(new LabelRecord(id, "", false, "", 0L), note.getReceivedAt()));
  }

  /** The label or skip that overtook the input which was admitted at that time. */
  Optional<LabelRecord> awaiting(String id, long admittedAt) {
    return after(LAST + id, admittedAt)
        .filter(last -> !isSeen(last))
        .or(() -> after(SKIP + id, admittedAt));
  }

  /**
   * Whether a later decision has replaced the one that was admitted at that time. Between two
   * labels that name a time, that decides; {@code time} is 0 for any other.
   */
  boolean outdates(String id, long admittedAt, long time) {
    return after(LAST + id, admittedAt)
        .filter(last -> last.getTime() == 0 || time == 0)
        .isPresent();
  }

  /** Drops the id's notes once nothing that they could have overtaken is left on the topic. */
  void dropOutdated(String id, long now) {
    Stream.of(LAST + id, SKIP + id)
        .filter(key -> after(key, now - WAIT_ON_EVENTS.toMillis()).isEmpty())
        .forEach(notes::remove);
  }

  void erase(String id) {
    notes.remove(LAST + id);
    notes.remove(SKIP + id);
  }

  private Optional<LabelRecord> after(String key, long time) {
    return notes.find(key).filter(note -> note.getReceivedAt() > time).map(Feedback::getLabel);
  }

  private static boolean isSeen(LabelRecord last) {
    return last.getLabel().isEmpty();
  }
}
