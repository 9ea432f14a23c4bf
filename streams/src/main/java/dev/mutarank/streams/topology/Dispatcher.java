package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Topic;
import java.util.List;

/** Sends inputs to the workers, and knows which of their verdicts are still awaited. */
record Dispatcher(Partition partition, VerdictJoin join, InFlightTasks inFlight) {

  /** Revisions follow the clock, so that none repeats even after an entry is forgotten. */
  void startRevision(InputRecord input, InputEntry entry) {
    cancel(input.getId(), entry);
    entry.setState(InputState.WAITING);
    entry.setBundle(partition.bundle().id());
    entry.setRevision(Math.max(entry.getRevision() + 1, partition.now()));
    entry.setShards(Math.min(partition.limits().shards(), partition.layout().groups().size()));
    entry.setTries(0);
    send(input, entry);
  }

  /** Sends the tasks that have no verdict yet, as one more try. */
  void send(InputRecord input, InputEntry entry) {
    String id = input.getId();
    entry.setTries(entry.getTries() + 1);
    entry.setChangedAt(partition.now());
    partition.stores().entries().putAndCache(id, entry);
    inFlight.remove(id);
    inFlight.add(id, entry.getChangedAt());
    int shards = entry.getShards();
    for (int shard = 0; shard < shards; shard++) {
      if (!isAnswered(id, shard, entry)) {
        TaskRecord task =
            new TaskRecord(
                id, entry.getBundle(), entry.getRevision(), shard, shards, input.getData());
        partition.outbox().send(Topic.TASKS, id, AvroCodec.TASK.encode(task));
      }
    }
  }

  boolean awaits(InputEntry entry, VerdictRecord verdict) {
    return entry.getState() == InputState.WAITING
        && entry.getRevision() == verdict.getRevision()
        && entry.getBundle().equals(verdict.getBundle())
        && partition.bundle().id().equals(verdict.getBundle())
        && verdict.getShard() >= 0
        && verdict.getShard() < entry.getShards()
        && !isAnswered(verdict.getId(), verdict.getShard(), entry);
  }

  /** Whether a verdict has just the outcomes of its shard, which is one of so many. */
  static boolean fits(VerdictRecord verdict, Layout layout, int shards) {
    List<OutcomeRecord> outcomes = verdict.getOutcomes();
    List<Group> expected =
        shards == 1 ? layout.groups() : new Shard(verdict.getShard(), shards).groups(layout);

    boolean whole = outcomes.size() == expected.size();
    for (int i = 0; whole && i < outcomes.size(); i++) {
      Outcome outcome = Wire.toOutcome(outcomes.get(i));
      whole = outcome.group().equals(expected.get(i).name()) && layout.fits(outcome);
    }
    return whole;
  }

  void cancel(String id, InputEntry entry) {
    inFlight.remove(id);
    join.forget(id, entry.getShards());
  }

  private boolean isAnswered(String id, int shard, InputEntry entry) {
    return entry.getShards() > 1 && join.find(id, shard).isPresent();
  }
}
