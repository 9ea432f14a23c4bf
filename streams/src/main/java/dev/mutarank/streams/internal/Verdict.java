package dev.mutarank.streams.internal;

import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A worker's answer to a task, with its metadata if it has any. A failure has none. */
public record Verdict(VerdictRecord record, Optional<VerdictMetadata> metadata) {
  /** Takes over a record that was just decoded, and moves any legacy metadata out of it. */
  public static Verdict decoded(VerdictRecord record, Optional<VerdictMetadata> beside) {
    List<OutcomeRecord> outcomes = new ArrayList<>(record.getOutcomes().size());
    List<VerdictMetadata> found = new ArrayList<>();
    for (OutcomeRecord outcome : record.getOutcomes()) {
      VerdictMetadata.fromLegacyOutcome(outcome)
          .ifPresentOrElse(found::add, () -> outcomes.add(outcome));
    }
    beside.ifPresent(found::add);
    record.setOutcomes(outcomes);
    return new Verdict(record, found.stream().reduce(VerdictMetadata::stalest));
  }
}
