package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has labeled inputs run once more where this bundle has no vector for them, as after a model
 * upgrade, so that their labels teach its ranker too. They stay labeled, and keep the answer that
 * they were labeled against.
 */
final class Relearning {
  /** The time of an input that this bundle cannot run, which is not sent again until a restart. */
  private static final long GAVE_UP = Long.MAX_VALUE;

  private final Partition partition;
  private final Labels labels;
  private final Map<String, Long> sentAt = new HashMap<>();
  private final Map<String, Integer> errors = new HashMap<>();

  Relearning(Partition partition, Labels labels) {
    this.partition = partition;
    this.labels = labels;
  }

  /**
   * Sends a labeled input if it must run, unless a task that was sent since {@code overdueBefore}
   * is under way.
   */
  void review(String id, InputEntry entry, long overdueBefore) {
    if (sentAt.getOrDefault(id, Long.MIN_VALUE) >= overdueBefore || !mustRun(id)) {
      return;
    }
    Optional<String> data =
        partition
            .stores()
            .payloads()
            .find(id)
            .map(original -> Envelopes.input(original).getData())
            .or(
                () ->
                    Optional.of(Input.of(id).data())
                        .filter(any -> partition.bundle().holdsInputs()))
            .filter(partition.limits().sizes()::fits);
    sentAt.put(id, data.isPresent() ? partition.now() : GAVE_UP);
    data.map(json -> new TaskRecord(id, partition.bundle().id(), entry.getRevision(), 0, 1, json))
        .ifPresent(task -> partition.outbox().send(Topic.TASKS, id, AvroCodec.TASK.encode(task)));
  }

  boolean awaits(InputEntry entry, VerdictRecord verdict) {
    return entry.getState() == InputState.LABELED
        && sentAt.containsKey(verdict.getId())
        && entry.getRevision() == verdict.getRevision()
        && partition.bundle().id().equals(verdict.getBundle());
  }

  /**
   * A worker of another bundle or release gives no vector, and the input is then sent again when it
   * is overdue.
   */
  void onVerdict(Verdict verdict, InputEntry entry) {
    VerdictRecord record = verdict.record();
    String id = record.getId();
    if (record.getFailure() != null && isFinal(id, record.getFailure().getKind())) {
      sentAt.put(id, GAVE_UP);
    } else if (verdict.vector().isPresent() && Dispatcher.fits(record, partition.layout(), 1)) {
      forget(id);
      partition.stores().retired().find(id).ifPresent(stored -> teach(stored, verdict, entry));
    }
  }

  void forget(String id) {
    sentAt.remove(id);
    errors.remove(id);
  }

  private boolean isFinal(String id, FailureKind failure) {
    return failure == FailureKind.REFUSED
        || (failure == FailureKind.ERROR
            && errors.merge(id, 1, Integer::sum) >= partition.limits().tries());
  }

  private void teach(StoredInput stored, Verdict verdict, InputEntry entry) {
    String id = verdict.record().getId();
    Features features = Scoring.featurize(partition, id, List.of(verdict));
    FeatureRecord relearned =
        Wire.toRecord(features, partition.bundle().task().predicted(features), entry);

    relearned.setBundle(partition.bundle().id());
    StoredInput again =
        new StoredInput(
            stored.getScored(), verdict.vector().orElseThrow(), relearned, stored.getObservation());
    partition.stores().retired().put(id, again);
    partition.count("relearned");
    labels.teach(id, entry.getChangedAt(), Optional.of(again));
  }

  private boolean mustRun(String id) {
    return labels.has(id)
        && !partition.bundle().hasLabel(id)
        && partition
            .stores()
            .retired()
            .find(id)
            .filter(
                stored ->
                    stored.getVector() == null
                        || !LiveRecords.newestFeatures(stored)
                            .getBundle()
                            .equals(partition.bundle().id()))
            .isPresent();
  }
}
