package dev.mutarank.streams;

import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.internal.VerdictMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;

/**
 * What a worker says of an input besides its outcomes, written as one more outcome of its verdict.
 *
 * @param signature the number that the input shares with its duplicates
 * @param graphOffset the graph log had been applied up to, but not including, this offset
 * @deprecated The pipeline no longer writes this outcome, though it still reads it. Use the header
 *     {@code mutarank.remarks} of the verdicts topic.
 */
@Deprecated
public record Remarks(long signature, long graphOffset) {
  public OutcomeRecord toRecord() {
    return new OutcomeRecord(
        "@remarks",
        List.of(
            (int) (signature >> 32), (int) signature, (int) (graphOffset >> 32), (int) graphOffset),
        List.of());
  }

  /** Takes the remarks out of a verdict that is about to be written. */
  public static Headers moveToHeaders(VerdictRecord verdict) {
    Headers headers = metadataAmong(verdict.getOutcomes()).toHeaders();
    verdict.setOutcomes(withoutRemarks(verdict.getOutcomes()).toList());
    return headers;
  }

  /** Puts the remarks of the headers back into a verdict that was read. */
  public static VerdictRecord restore(VerdictRecord verdict, Headers headers) {
    VerdictMetadata.fromHeaders(headers)
        .map(metadata -> Stream.of(of(metadata).toRecord()))
        .ifPresent(
            remarks ->
                verdict.setOutcomes(
                    Stream.concat(verdict.getOutcomes().stream(), remarks).toList()));
    return verdict;
  }

  /** The remarks of all shards together: the input is as stale as its stalest shard. */
  public static Remarks among(List<OutcomeRecord> outcomes) {
    return of(metadataAmong(outcomes));
  }

  /** The outcomes that are not remarks. */
  public static List<Outcome> others(List<OutcomeRecord> outcomes) {
    return withoutRemarks(outcomes)
        .map(Wire::toOutcome)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Remarks of(VerdictMetadata metadata) {
    return new Remarks(metadata.signature(), metadata.graphOffset());
  }

  private static VerdictMetadata metadataAmong(List<OutcomeRecord> outcomes) {
    return outcomes.stream()
        .flatMap(outcome -> VerdictMetadata.fromLegacyOutcome(outcome).stream())
        .reduce(VerdictMetadata::stalest)
        .orElse(VerdictMetadata.NONE);
  }

  private static Stream<OutcomeRecord> withoutRemarks(List<OutcomeRecord> outcomes) {
    return outcomes.stream()
        .filter(outcome -> VerdictMetadata.fromLegacyOutcome(outcome).isEmpty());
  }
}
