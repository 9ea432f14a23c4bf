package dev.mutarank.streams;

import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * What a worker says of an input besides its outcomes. Within a process it is a verdict's last
 * outcome. On the topic it is a header, which readers that do not know it pass over.
 *
 * @param signature shared with the input's duplicates
 * @param graphOffset the graph log had been applied up to, but not including, this offset
 */
public record Remarks(long signature, long graphOffset) {
  private static final String GROUP = "@remarks";
  private static final int HALVES = 4;
  private static final String HEADER = "mutarank.remarks";

  public OutcomeRecord toRecord() {
    return new OutcomeRecord(
        GROUP,
        List.of(
            (int) (signature >> 32), (int) signature, (int) (graphOffset >> 32), (int) graphOffset),
        List.of());
  }

  /** Takes the remarks out of a verdict that is about to be written. */
  public static Headers moveToHeaders(VerdictRecord verdict) {
    Remarks remarks = among(verdict.getOutcomes());
    verdict.setOutcomes(verdict.getOutcomes().stream().filter(outcome -> !isOne(outcome)).toList());
    return new RecordHeaders()
        .add(
            HEADER,
            ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(remarks.signature)
                .putLong(remarks.graphOffset)
                .array());
  }

  /** Puts them back into one that was read. */
  public static VerdictRecord restore(VerdictRecord verdict, Headers headers) {
    Optional.ofNullable(headers.lastHeader(HEADER))
        .map(header -> header.value())
        .filter(value -> value.length == 2 * Long.BYTES)
        .map(ByteBuffer::wrap)
        .map(value -> new Remarks(value.getLong(), value.getLong()).toRecord())
        .ifPresent(
            remarks ->
                verdict.setOutcomes(
                    Stream.concat(verdict.getOutcomes().stream(), Stream.of(remarks)).toList()));
    return verdict;
  }

  /** The remarks of all shards together: the input is as stale as its stalest shard. */
  public static Remarks among(List<OutcomeRecord> outcomes) {
    return outcomes.stream()
        .filter(Remarks::isOne)
        .map(outcome -> new Remarks(whole(outcome.getVotes(), 0), whole(outcome.getVotes(), 2)))
        .min(Comparator.comparingLong(Remarks::graphOffset))
        .orElse(new Remarks(Signature.NONE, 0));
  }

  /** The outcomes that are not remarks. */
  public static List<Outcome> others(List<OutcomeRecord> outcomes) {
    List<Outcome> others = new ArrayList<>(outcomes.size());
    for (OutcomeRecord outcome : outcomes) {
      if (!isOne(outcome)) {
        others.add(Wire.toOutcome(outcome));
      }
    }
    return others;
  }

  private static boolean isOne(OutcomeRecord outcome) {
    return outcome.getGroup().equals(GROUP) && outcome.getVotes().size() == HALVES;
  }

  private static long whole(List<Integer> halves, int at) {
    return ((long) halves.get(at) << 32) | Integer.toUnsignedLong(halves.get(at + 1));
  }
}
