package dev.mutarank.streams.topology;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.internal.Counted;
import dev.mutarank.schemas.avro.internal.InputVector;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.internal.Observations;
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

  /** What is known of inputs that await their verdict, which saves reading the stores again. */
  private final Map<String, Expected> expected = new HashMap<>();

  private final Partition partition;
  private final PendingQueue queue;
  private final Auditor auditor;

  /** What the queue stores of an input, and how it is to show it. */
  record Scored(StoredInput stored, Appraisal appraisal) {}

  private record Expected(String modelVersion, boolean isNew) {}

  Scoring(Partition partition, PendingQueue queue, Auditor auditor) {
    this.partition = partition;
    this.queue = queue;
    this.auditor = auditor;
  }

  /** An input {@code isNew} if nothing has come under its id before. */
  void expect(InputRecord input, boolean isNew) {
    forget(input.getId());
    if (expected.size() < MOST_VERSIONS_KEPT) {
      expected.put(input.getId(), new Expected(Envelopes.modelVersion(input), isNew));
    }
  }

  void forget(String id) {
    expected.remove(id);
  }

  /** Joins the shards. An input is counted and drawn for audits once per bundle and version. */
  Scored of(String id, List<Verdict> verdicts, InputEntry entry) {
    Features features = featurize(partition, id, verdicts);
    String predicted = partition.bundle().task().predicted(features);

    FeatureRecord record = Wire.toRecord(features, predicted, entry);
    InputVector vector = verdicts.get(0).vector().orElse(null);
    Appraisal appraisal = queue.appraise(LiveRecords.withVector(features, record, vector));
    Expected known =
        Objects.requireNonNullElseGet(
            expected.remove(id),
            () -> new Expected(Envelopes.modelVersion(partition.input(id)), false));
    String version = known.modelVersion();
    boolean fresh = !queue.holds(id, version);
    partition.meters().time(entry, fresh, partition.now());
    List<Counted> earlier =
        known.isNew()
            ? List.of()
            : partition.stores().scored(id).map(Observations::countsOf).orElse(List.of());
    List<Counted> counts =
        fresh
            ? auditor.admit(appraisal, vector, version, entry, earlier)
            : auditor.readmit(id, vector, earlier);
    if (fresh) {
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
    return new Scored(
        new StoredInput(
            new ScoredRecord(
                record, signature, metadata.graphOffset(), version, auditor.isDrawn(id)),
            vector,
            null,
            Observations.toStore(counts)),
        appraisal);
  }

  /** Verdicts only say that an answer is no class, so its text is read from the input. */
  static Features featurize(Partition partition, String id, List<Verdict> verdicts) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      verdict.record().getOutcomes().forEach(outcome -> outcomes.add(Wire.toOutcome(outcome)));
    }
    Features features = partition.bundle().featurizer().of(id, outcomes);
    return features.isNoClass() ? features.answering(answerOf(partition, id)) : features;
  }

  private static String answerOf(Partition partition, String id) {
    try {
      return new ParsedInput(new Input(id, partition.input(id).getData()))
          .logged(partition.bundle().predictionReader(), repair -> {})
          .map(Prediction::noClass)
          .filter(text -> !text.isEmpty())
          .orElse(Features.NO_CLASS);
    } catch (BadInputException e) {
      return Features.NO_CLASS;
    }
  }
}
