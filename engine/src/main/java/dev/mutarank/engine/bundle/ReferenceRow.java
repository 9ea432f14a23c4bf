package dev.mutarank.engine.bundle;

import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Labeled;
import java.util.BitSet;

/** A {@link Labeled} row as bundles store it, so that any method can be fitted later. */
record ReferenceRow(
    String id,
    int label,
    boolean heldOut,
    int answer,
    float[] probabilities,
    byte[] kills,
    float[] values,
    int rival,
    int rivalVotes) {
  static final String PART = "reference.json";

  static ReferenceRow of(Labeled row) {
    Features f = row.features();
    return new ReferenceRow(
        f.id(),
        row.label(),
        row.heldOut(),
        f.answer(),
        f.probabilities(),
        f.kills().toByteArray(),
        f.values(),
        f.rival(),
        f.rivalVotes());
  }

  Labeled toLabeled() {
    return new Labeled(
        new Features(id, answer, probabilities, BitSet.valueOf(kills), values, rival, rivalVotes),
        label,
        heldOut);
  }
}
