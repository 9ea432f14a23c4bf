package dev.mutarank.streams.ranker;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.rank.internal.LiveLabel;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.internal.Lesson;
import dev.mutarank.streams.internal.LiveRecords;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The newest labels on the feedback topic that can teach one bundle's ranker. Not thread-safe. */
final class LessonView {
  private static final Logger LOG = LoggerFactory.getLogger(LessonView.class);

  private final Bundle bundle;
  private final Map<String, Received> byId = new HashMap<>();
  private long changes;

  /** A label, with the time at which its input was first labeled. */
  record Received(LiveLabel label, long at) {}

  LessonView(Bundle bundle) {
    this.bundle = bundle;
  }

  void read(ConsumerRecord<String, byte[]> record) {
    changes++;
    byId.remove(record.key());
    try {
      LiveRecords.lessonIn(record.headers())
          .filter(lesson -> lesson.getFeatures().getBundle().equals(bundle.id()))
          .ifPresent(
              lesson ->
                  byId.put(
                      record.key(), received(AvroCodec.FEEDBACK.decode(record.value()), lesson)));
    } catch (BadRecordException e) {
      LOG.warn(
          "Skipped the feedback record {}: {}",
          BadInputException.quote(record.key()),
          e.getMessage());
    }
    if (byId.size() > 2 * Learner.MOST_LABELS) {
      byId.keySet()
          .retainAll(
              latest().stream().map(one -> one.label.features().id()).collect(Collectors.toSet()));
    }
  }

  /** How many records it has read. */
  long changes() {
    return changes;
  }

  /** Oldest first. */
  List<Received> latest() {
    return byId.values().stream()
        .sorted(
            Comparator.comparingLong(Received::at).thenComparing(one -> one.label.features().id()))
        .skip(Math.max(0, byId.size() - Learner.MOST_LABELS))
        .toList();
  }

  private Received received(Feedback feedback, Lesson lesson) {
    Features features = LiveRecords.toFeatures(lesson.getFeatures(), lesson.getVector());
    boolean carriedOver =
        feedback.getFeatures() == null || !feedback.getFeatures().getBundle().equals(bundle.id());
    return new Received(
        new LiveLabel(
            features,
            feedback.getLabel().getLabel(),
            lesson.getAuditChance(),
            carriedOver
                && (bundle.holdsInputs()
                    ? bundle.hasLabel(features.id())
                    : bundle.holds(features.id()))),
        feedback.getReceivedAt());
  }
}
