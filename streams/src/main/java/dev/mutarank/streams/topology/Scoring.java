package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.internal.VerdictMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns an input's verdicts into what the queue stores, and counts it for the audit. */
final class Scoring {
  private static final int MOST_VERSIONS_KEPT = 100_000;

  /**
   * The model versions of inputs that await their first verdict, which saves reading them again.
   */
  private final Map<String, String> versions = new HashMap<>();

  private final Partition partition;
  private final PendingQueue queue;
  private final Auditor auditor;

  Scoring(Partition partition, PendingQueue queue, Auditor auditor) {
    this.partition = partition;
    this.queue = queue;
    this.auditor = auditor;
  }

  void expect(InputRecord input) {
    forget(input.getId());
    if (versions.size() < MOST_VERSIONS_KEPT) {
      versions.put(input.getId(), Envelopes.modelVersion(input));
    }
  }

  void forget(String id) {
    versions.remove(id);
  }

  /** Joins the shards. An input is counted and drawn for audits once per bundle and version. */
  StoredInput of(String id, List<Verdict> verdicts, InputEntry entry) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      verdict.record().getOutcomes().forEach(outcome -> outcomes.add(Wire.toOutcome(outcome)));
    }
    Features features = partition.bundle().featurizer().of(id, outcomes);
    String predicted = partition.layout().classes().get(features.answer());
    FeatureRecord record = Wire.toRecord(features, predicted, entry);
    InputVector vector = verdicts.get(0).vector().orElse(null);
    String version =
        Objects.requireNonNullElseGet(
            versions.remove(id), () -> Envelopes.modelVersion(partition.input(id)));
    boolean fresh = !queue.holds(id, version);
    partition.meters().time(entry, fresh, partition.now());
    if (fresh) {
      auditor.admit(LiveRecords.withVector(features, record, vector), predicted, version, entry);
      partition.meters().countViolations(features);
    }
    VerdictMetadata metadata =
        verdicts.stream()
            .flatMap(verdict -> verdict.metadata().stream())
            .reduce(VerdictMetadata::stalest)
            .orElse(VerdictMetadata.NONE);
    long signature =
        metadata.signature() == Signature.NONE
            ? Signature.NONE
            : new Signature().add(metadata.signature()).add(predicted).value();
    return new StoredInput(
        new ScoredRecord(record, signature, metadata.graphOffset(), version, auditor.isDrawn(id)),
        vector,
        null);
  }
}
