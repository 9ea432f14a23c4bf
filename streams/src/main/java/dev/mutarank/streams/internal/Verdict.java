package dev.mutarank.streams.internal;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A worker's answer to a task, with its metadata and the input's vector if it has them. A failure
 * has neither.
 */
public record Verdict(
    VerdictRecord record, Optional<VerdictMetadata> metadata, Optional<InputVector> vector) {
  private static final String VECTOR = "mutarank.vector";

  /** Reads a record of the verdicts topic. */
  public static Verdict decode(byte @Nullable [] value, Headers headers) {
    return decoded(
        AvroCodec.VERDICT.decode(value),
        VerdictMetadata.fromHeaders(headers),
        Optional.ofNullable(headers.lastHeader(VECTOR))
            .map(header -> AvroCodec.VECTOR.decode(header.value())));
  }

  /** Takes over a record that was just decoded, and moves any legacy metadata out of it. */
  public static Verdict decoded(
      VerdictRecord record, Optional<VerdictMetadata> beside, Optional<InputVector> vector) {
    List<OutcomeRecord> outcomes = new ArrayList<>(record.getOutcomes().size());
    List<VerdictMetadata> found = new ArrayList<>();
    for (OutcomeRecord outcome : record.getOutcomes()) {
      VerdictMetadata.fromLegacyOutcome(outcome)
          .ifPresentOrElse(found::add, () -> outcomes.add(outcome));
    }
    beside.ifPresent(found::add);
    record.setOutcomes(outcomes);
    return new Verdict(record, found.stream().reduce(VerdictMetadata::stalest), vector);
  }

  public Headers headers() {
    Headers headers = metadata.orElse(VerdictMetadata.NONE).toHeaders();
    vector.ifPresent(one -> headers.add(VECTOR, AvroCodec.VECTOR.encode(one)));
    return headers;
  }
}
