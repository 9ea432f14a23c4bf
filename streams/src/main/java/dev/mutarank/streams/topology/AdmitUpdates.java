package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.streams.kafka.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Checks graph updates, and writes them to the log under keys that let it be compacted. */
final class AdmitUpdates implements Processor<byte[], byte[], byte[], byte[]> {
  private final Surroundings surroundings;
  private final MeterRegistry metrics;
  private Outbox outbox;

  AdmitUpdates(Surroundings surroundings, MeterRegistry metrics) {
    this.surroundings = surroundings;
    this.metrics = metrics;
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    outbox = new Outbox(context, metrics);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    try {
      List<Surroundings.Change> changes = surroundings.check(Envelopes.update(record.value()));
      // Features by name take more room than the list that they may have come as.
      changes.forEach(change -> Envelopes.update(change.json().getBytes(UTF_8)));
      changes.forEach(
          change -> outbox.send(Topic.GRAPH_LOG, change.key(), change.json().getBytes(UTF_8)));
      metrics.counter("mutarank.graph.updates").increment();
    } catch (BadRecordException | BadInputException e) {
      outbox.deadLetter(outbox.original(record), DeadLetterCause.MALFORMED, e.getMessage());
    }
  }
}
