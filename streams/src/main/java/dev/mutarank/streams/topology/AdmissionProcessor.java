package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.Event;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.UndoRecord;
import dev.mutarank.streams.internal.DeadLetterHeaders;
import dev.mutarank.streams.internal.SentLabels;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.review.internal.DeskHeaders;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Checks what users' producers send, and keys it by input id. It always repartitions, because other
 * Kafka clients hash keys differently.
 */
final class AdmissionProcessor implements Processor<byte[], byte[], byte[], byte[]> {
  private final Topic source;
  private final RankingTopology topology;
  private final ThreadSchedules schedules;
  private Outbox outbox;
  private CommitSchedule commits;

  AdmissionProcessor(Topic source, RankingTopology topology, ThreadSchedules schedules) {
    this.source = source;
    this.topology = topology;
    this.schedules = schedules;
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    outbox = new Outbox(context, topology.metrics(), topology.limits().sizes());
    commits = schedules.ofCurrentThread().commits();
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    Original original = outbox.original(record);
    outbox.orDeadLetter(
        original,
        () -> {
          if (source == Topic.GRAPH) {
            passUpdate(record);
          } else if (source == Topic.LABELS) {
            passLabel(record);
            commits.hurryALittle();
          } else if (source == Topic.CLAIMS) {
            ClaimRecord claim = Envelopes.claim(record.key(), record.value());
            pass(topology.forPeople(), claim.getId(), claim, new RecordHeaders());
            commits.hurry();
          } else {
            passInput(record, original);
          }
        });
  }

  /** Of the producer's own headers, none is passed on. */
  private void passInput(Record<byte[], byte[]> record, Original original) {
    String id = Envelopes.inputId(record.key(), record.value());
    outbox
        .sizes()
        .require(record.value().length + (record.key() == null ? 0L : record.key().length));
    Headers headers = SentAt.copy(record.headers());
    DeadLetterHeaders.diedAt(record.headers())
        .ifPresent(time -> DeadLetterHeaders.markResent(headers, time));
    pass(Topic.EVENTS, id, original, headers);
  }

  /** A graph update goes to the log, under keys that let that be compacted. */
  private void passUpdate(Record<byte[], byte[]> record) {
    List<Surroundings.Change> changes =
        topology.graph().surroundings().check(Envelopes.update(record.value()));
    // Features by name take more room than the list that they may have come as.
    changes.forEach(change -> outbox.sizes().require(change.json()));
    changes.forEach(
        change -> outbox.send(Topic.GRAPH_LOG, change.key(), change.json().getBytes(UTF_8)));
    topology.metrics().counter("mutarank.graph.updates").increment();
  }

  private void passLabel(Record<byte[], byte[]> record) {
    Optional<String> undone = Envelopes.undo(record.key(), record.value());
    if (undone.isPresent()) {
      outbox.send(
          topology.forPeople(),
          undone.get(),
          AvroCodec.UNDO.encode(new UndoRecord(undone.get())),
          DeskHeaders.ofAuthor(Envelopes.authorOfUndo(record.value())));
    } else {
      LabelRecord label = SentLabels.read(record.key(), record.value(), topology.bundle().task());
      pass(topology.forPeople(), label.getId(), label, new RecordHeaders());
    }
  }

  private void pass(Topic topic, String id, Object body, Headers headers) {
    outbox.send(topic, id, AvroCodec.EVENT.encode(new Event(body)), headers);
  }
}
