package dev.mutarank.streams.topology;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Draws;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.RatesRecord;
import dev.mutarank.schemas.avro.RescoreCursor;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.TallyRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import java.util.List;
import java.util.Set;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/**
 * One partition's state. The entry is small and changes often, so everything else is kept apart
 * from it and written once.
 *
 * @param payloads the records of inputs that may still get a label, as they arrived
 * @param verdicts the shards that have answered while others have not
 * @param features what pending inputs are scored from
 * @param retired the same for inputs that have left the queue, until the label horizon
 */
record Ledger(
    Table<InputEntry> entries,
    Table<Original> payloads,
    Table<VerdictRecord> verdicts,
    Table<ScoredRecord> features,
    Table<ScoredRecord> retired,
    Table<LabelRecord> labels,
    Table<Lease> leases,
    Table<RescoreCursor> cursors,
    Table<Draws> audits,
    Table<TallyRecord> tallies,
    Table<RatesRecord> rates) {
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

  static Ledger of(ProcessorContext<?, ?> context) {
    return new Ledger(
        new Table<>(context.getStateStore("entries"), AvroCodec.ENTRY),
        new Table<>(context.getStateStore("payloads"), AvroCodec.ORIGINAL),
        new Table<>(context.getStateStore("verdicts"), AvroCodec.VERDICT),
        new Table<>(context.getStateStore("features"), AvroCodec.SCORED),
        new Table<>(context.getStateStore("retired"), AvroCodec.SCORED),
        new Table<>(context.getStateStore("labels"), AvroCodec.LABEL).sparse(),
        new Table<>(context.getStateStore("leases"), AvroCodec.LEASE),
        new Table<>(context.getStateStore("cursors"), AvroCodec.CURSOR),
        new Table<>(context.getStateStore("audits"), AvroCodec.DRAWS).sparse(),
        new Table<>(context.getStateStore("tallies"), AvroCodec.TALLY),
        new Table<>(context.getStateStore("rates"), AvroCodec.RATES));
  }
}
