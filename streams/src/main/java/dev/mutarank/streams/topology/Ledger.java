package dev.mutarank.streams.topology;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.RescoreCursor;
import dev.mutarank.schemas.avro.VerdictRecord;
import java.util.List;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/**
 * One partition's state. The entry is small and changes often, so everything else is kept apart
 * from it and written once.
 *
 * @param payloads the records of waiting and pending inputs, as they arrived
 * @param verdicts the shards that have answered while others have not
 * @param features what pending inputs are scored from
 * @param retired the same for inputs that have left the queue, until the label horizon
 */
record Ledger(
    Table<InputEntry> entries,
    Table<Original> payloads,
    Table<VerdictRecord> verdicts,
    Table<FeatureRecord> features,
    Table<FeatureRecord> retired,
    Table<LabelRecord> labels,
    Table<Lease> leases,
    Table<RescoreCursor> cursors) {
  static final List<String> STORES =
      List.of(
          "entries", "payloads", "verdicts", "features", "retired", "labels", "leases", "cursors");

  static Ledger of(ProcessorContext<?, ?> context) {
    return new Ledger(
        new Table<>(context.getStateStore("entries"), AvroCodec.ENTRY),
        new Table<>(context.getStateStore("payloads"), AvroCodec.ORIGINAL),
        new Table<>(context.getStateStore("verdicts"), AvroCodec.VERDICT),
        new Table<>(context.getStateStore("features"), AvroCodec.FEATURES),
        new Table<>(context.getStateStore("retired"), AvroCodec.FEATURES),
        new Table<>(context.getStateStore("labels"), AvroCodec.LABEL),
        new Table<>(context.getStateStore("leases"), AvroCodec.LEASE),
        new Table<>(context.getStateStore("cursors"), AvroCodec.CURSOR));
  }
}
