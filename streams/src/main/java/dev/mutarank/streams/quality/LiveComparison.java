package dev.mutarank.streams.quality;

import dev.mutarank.engine.compare.internal.Arrival;
import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.compare.internal.Paired;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.streams.internal.Observations;
import java.util.List;
import java.util.stream.Stream;

/** One challenger against the champion of a series. */
record LiveComparison(ModelComparison result, List<Paired> toLabel) {
  private static final int ASKED_OF_MANY = 100;

  static LiveComparison of(Series series, String challenger) {
    ModelComparison.Sample sample = sample(series, challenger);
    Cohort span = series.span();
    return new LiveComparison(
        ModelComparison.of(
            series.task(),
            span.getModelVersion().isEmpty() ? span.getBundle() : span.getModelVersion(),
            challenger,
            sample),
        sample.next(Observations.DISPUTES));
  }

  /** Two models of numbers differ on every input, which must not all become audit items at once. */
  Stream<Paired> asked() {
    return toLabel.stream()
        .limit(2 * result.disagreements() > result.inputs() ? ASKED_OF_MANY : toLabel.size());
  }

  boolean isOpen() {
    return result.verdict().equals(Duel.UNKNOWN);
  }

  /**
   * A disagreement that is known only for having a label is no random draw, unless all are known.
   */
  private static ModelComparison.Sample sample(Series series, String challenger) {
    Tally tally = series.tally();
    List<Sighting.Challenge> known =
        series
            .sightings()
            .flatMap(one -> one.challenges().stream())
            .filter(one -> one.challenger().equals(challenger))
            .toList();
    List<Sighting.Challenge> differing =
        known.stream().filter(one -> one.arrival().pair().differs()).toList();
    List<Paired> labeled =
        known.stream().map(one -> one.arrival().pair()).filter(Paired::isLabeled).toList();
    long inputs = Math.max(known.size(), tally.paired().getOrDefault(challenger, 0L));
    boolean allKnown = differing.size() >= tally.differing(challenger);
    return new ModelComparison.Sample(
        inputs,
        Math.max(differing.size(), tally.differing(challenger)),
        Arrival.inOrder(
            differing.stream()
                .filter(one -> allKnown || one.disputed())
                .map(Sighting.Challenge::arrival)
                .toList(),
            allKnown ? Integer.MAX_VALUE : Observations.DISPUTES),
        true,
        labeled,
        Standing.isNearlyAll(labeled.size(), inputs) ? labeled : List.of());
  }
}
