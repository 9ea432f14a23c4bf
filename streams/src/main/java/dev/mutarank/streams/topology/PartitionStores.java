package dev.mutarank.streams.topology;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Draws;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.RatesRecord;
import dev.mutarank.schemas.avro.internal.EarlyChallengers;
import dev.mutarank.schemas.avro.internal.HistoryRecord;
import dev.mutarank.schemas.avro.internal.PartialVerdict;
import dev.mutarank.schemas.avro.internal.RescoreWalk;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.schemas.avro.internal.StoredTally;
import dev.mutarank.streams.review.internal.LabelHistory;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/**
 * One partition's state. The entry is small and changes often, so everything else is kept apart
 * from it and written once.
 *
 * @param payloads the records of inputs that may still get a label, as they arrived
 * @param verdicts the shards that have answered while others have not
 * @param challengers answers that came before their input was scored; they share the store of the
 *     verdicts
 * @param features what pending inputs are scored from
 * @param retired the same for inputs that have left the queue, until the label horizon, or for good
 *     if they have a label
 * @param histories who decided what; they share the store of the labels
 */
record PartitionStores(
    AvroStore<InputEntry> entries,
    AvroStore<Original> payloads,
    AvroStore<PartialVerdict> verdicts,
    AvroStore<EarlyChallengers> challengers,
    AvroStore<StoredInput> features,
    AvroStore<StoredInput> retired,
    AvroStore<LabelRecord> labels,
    AvroStore<HistoryRecord> histories,
    Overtaking overtaking,
    AvroStore<Lease> leases,
    AvroStore<RescoreWalk> cursors,
    AvroStore<Draws> audits,
    AvroStore<StoredTally> tallies,
    AvroStore<RatesRecord> rates) {
  static final List<String> STORES =
      List.of(
          "entries",
          "payloads",
          "verdicts",
          "features",
          "retired",
          "labels",
          "leases",
          "cursors",
          "audits",
          "tallies",
          "rates");

  /** These hold a few records each, which is not worth a database. */
  static final Set<String> IN_MEMORY = Set.of("tallies", "rates");

  /** What an input was last scored from, whether it is pending or has left the queue. */
  Optional<StoredInput> scored(String id) {
    return features.find(id).or(() -> retired.find(id));
  }

  static PartitionStores of(ProcessorContext<?, ?> context) {
    return new PartitionStores(
        new AvroStore<>(context.getStateStore("entries"), AvroCodec.ENTRY),
        new AvroStore<>(context.getStateStore("payloads"), AvroCodec.ORIGINAL),
        new AvroStore<>(context.getStateStore("verdicts"), AvroCodec.PARTIAL_VERDICT),
        new AvroStore<>(context.getStateStore("verdicts"), AvroCodec.EARLY_CHALLENGERS),
        new AvroStore<>(context.getStateStore("features"), AvroCodec.STORED_INPUT),
        new AvroStore<>(context.getStateStore("retired"), AvroCodec.STORED_INPUT),
        new AvroStore<>(context.getStateStore("labels"), AvroCodec.LABEL).sparse(),
        new AvroStore<>(context.getStateStore(LabelHistory.STORE), AvroCodec.HISTORY).sparse(),
        new Overtaking(
            new AvroStore<>(context.getStateStore("labels"), AvroCodec.FEEDBACK).sparse()),
        new AvroStore<>(context.getStateStore("leases"), AvroCodec.LEASE),
        new AvroStore<>(context.getStateStore("cursors"), AvroCodec.WALK),
        new AvroStore<>(context.getStateStore("audits"), AvroCodec.DRAWS).sparse(),
        new AvroStore<>(context.getStateStore("tallies"), AvroCodec.STORED_TALLY),
        new AvroStore<>(context.getStateStore("rates"), AvroCodec.RATES));
  }
}
