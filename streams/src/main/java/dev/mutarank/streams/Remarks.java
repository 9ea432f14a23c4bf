package dev.mutarank.streams;

import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.schemas.avro.OutcomeRecord;
import java.util.Comparator;
import java.util.List;

/**
 * What a worker says of an input besides its outcomes. It travels as a verdict's last outcome.
 *
 * @param signature shared with the input's duplicates
 * @param graphOffset the graph log had been applied up to, but not including, this offset
 */
public record Remarks(long signature, long graphOffset) {
  private static final String GROUP = "@remarks";
  private static final int HALVES = 4;

  public OutcomeRecord toRecord() {
    return new OutcomeRecord(
        GROUP,
        List.of(
            (int) (signature >> 32), (int) signature, (int) (graphOffset >> 32), (int) graphOffset),
        List.of());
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
    return outcomes.stream().filter(outcome -> !isOne(outcome)).map(Wire::toOutcome).toList();
  }

  private static boolean isOne(OutcomeRecord outcome) {
    return outcome.getGroup().equals(GROUP) && outcome.getVotes().size() == HALVES;
  }

  private static long whole(List<Integer> halves, int at) {
    return ((long) halves.get(at) << 32) | Integer.toUnsignedLong(halves.get(at + 1));
  }
}
