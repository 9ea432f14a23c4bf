package dev.mutarank.streams.topology;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.streams.internal.DeadLetterHeaders;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.review.internal.DeskHeaders;
import java.time.Duration;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Owns one partition's inputs: hands their events, verdicts and clock ticks to the {@link
 * Lifecycle}.
 */
final class InputProcessor implements Processor<byte[], byte[], byte[], byte[]> {
  private static final Duration TICK = Duration.ofMillis(50);

  private final RankingTopology topology;
  private final ThreadSchedules schedules;
  private final String verdicts;
  private final String desk;
  private Meters meters;
  private Outbox outbox;
  private Lifecycle lifecycle;
  private PendingQueue queue;
  private CommitSchedule commits;

  InputProcessor(RankingTopology topology, ThreadSchedules schedules) {
    this.topology = topology;
    this.schedules = schedules;
    verdicts = topology.deployment().topic(Topic.VERDICTS);
    desk = topology.deployment().topic(Topic.DESK);
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    KeyValueStore<String, byte[]> rankers = context.getStateStore(RankingTopology.RANKERS);
    topology.ranker().refresh(rankers::get);
    ThreadSchedules.Schedule schedule = schedules.ofCurrentThread();
    commits = schedule.commits();
    outbox = new Outbox(context, topology.metrics(), topology.limits().sizes());
    PartitionStores stores = PartitionStores.of(context);
    Rescoring.lastRanker(stores)
        .ifPresent(identity -> topology.ranker().resume(identity, rankers::get));
    int number = context.taskId().partition();
    meters = new Meters(topology.metrics(), number, topology.bundle().featurizer().layout());
    Partition partition = new Partition(topology, number, stores, outbox, meters);
    Auditor auditor = new Auditor(partition);
    queue = new PendingQueue(partition);
    lifecycle = new Lifecycle(partition, queue, auditor, commits);
    Sweep sweep = new Sweep(new Entries(stores.entries(), queue), meters);
    boolean paced = !StreamsSettings.fixesCommits(topology.deployment());
    context.schedule(
        TICK,
        PunctuationType.WALL_CLOCK_TIME,
        now -> {
          topology.ranker().refresh(rankers::get);
          schedule.background().run(now, queue::rescoreSome);
          queue.refreshSome(lifecycle::onGraphChange, lifecycle.hasBacklog());
          auditor.save();
          long tasksReadUpTo = topology.tasksReadUpTo().getAsLong();
          lifecycle.reviewOverdue(tasksReadUpTo);
          sweep.step(now, (id, entry) -> lifecycle.review(id, entry, tasksReadUpTo));
          if (sweep.isWalking() || queue.isWalking()) {
            schedule.alertness().goOn(System.currentTimeMillis());
          }
          if (paced && commits.isDue(this, now, System.currentTimeMillis())) {
            context.commit();
          }
        });
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    Original original = outbox.original(record);
    String topic = original.getTopic();
    outbox.orDeadLetter(
        original,
        () -> {
          if (topic.equals(verdicts)) {
            lifecycle.onVerdict(Verdict.decode(record.value(), record.headers()));
          } else {
            onAdmitted(record, new Arrival(AdmittedAt.of(record.headers()), topic.equals(desk)));
          }
        });
  }

  @Override
  public void close() {
    commits.leave(this);
    meters.close();
  }

  private void onAdmitted(Record<byte[], byte[]> record, Arrival arrival) {
    byte[] value = record.value();
    if (AvroCodec.UNDO.wrote(value)) {
      lifecycle.onUndo(
          AvroCodec.UNDO.decode(value).getId(), DeskHeaders.authorIn(record.headers()), arrival);
      commits.hurryALittle();
    } else if (AvroCodec.DESK_REQUEST.wrote(value)) {
      lifecycle.onRequest(AvroCodec.DESK_REQUEST.decode(value), arrival);
      commits.hurry();
    } else if (AvroCodec.FORGET.wrote(value)) {
      lifecycle.onForget(AvroCodec.FORGET.decode(value));
    } else {
      onEvent(AvroCodec.EVENT.decode(value).getBody(), record.headers(), arrival);
    }
  }

  private void onEvent(Object body, Headers headers, Arrival arrival) {
    if (body instanceof LabelRecord label) {
      lifecycle.onLabel(label, arrival);
      commits.hurryALittle();
    } else if (body instanceof ClaimRecord claim) {
      queue.claim(claim);
      commits.hurry();
    } else {
      Original input = (Original) body;
      commits.eventTook(outbox.now() - arrival.admittedAt());

      outbox.orDeadLetter(
          input,
          () ->
              lifecycle.onInput(
                  input,
                  SentAt.of(headers, outbox.now()),
                  DeadLetterHeaders.diedAt(headers),
                  arrival));
    }
  }
}
