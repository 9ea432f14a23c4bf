package dev.mutarank.streams.topology;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rules that move one partition's inputs between states.
 *
 * <pre>
 * input ─► WAITING ─► PENDING ─► LABELED   a label came, at any point
 *             │  ▲       ├─────► SKIPPED   a labeler could not decide
 *             │  │       ├─────► EXPIRED   too old, or the lowest score of a full queue
 *             │  └───────┘                 its content or the bundle changed
 *             └────────────────► DEAD      refused, or out of tries
 * </pre>
 */
final class Lifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  private static final long NEVER_SCORED = 0;

  private final Set<String> foreignWorkers = new HashSet<>();
  private final Bundle bundle;
  private final Limits limits;
  private final Ledger ledger;
  private final Join join;
  private final Labels labels;
  private final PendingQueue queue;
  private final Outbox outbox;
  private final MeterRegistry metrics;

  Lifecycle(
      Bundle bundle,
      Limits limits,
      Ledger ledger,
      PendingQueue queue,
      Outbox outbox,
      MeterRegistry metrics) {
    this.bundle = bundle;
    this.limits = limits;
    this.ledger = ledger;
    this.join = new Join(ledger.verdicts());
    this.labels = new Labels(ledger, outbox, metrics);
    this.queue = queue;
    this.outbox = outbox;
    this.metrics = metrics;
  }

  void onInput(Original original) {
    InputRecord input = Envelopes.input(original);
    long hash = Seeds.stream(0, input.getData()).nextLong();
    Optional<InputEntry> known = ledger.entries().find(input.getId());
    if (bundle.hasLabel(input.getId()) || (known.isPresent() && isReplay(known.get(), hash))) {
      count("repeated");
      return;
    }
    count("admitted");
    InputEntry entry = known.orElseGet(this::blankEntry);
    entry.setContentHash(hash);
    entry.setAdmittedAt(outbox.now());
    ledger.payloads().put(input.getId(), original);

    startRevision(input, entry);
  }

  void onLabel(LabelRecord label) {
    String id = label.getId();
    InputEntry entry = ledger.entries().find(id).orElseGet(this::blankEntry);
    if (label.getSkipped()) {
      if (isOpen(entry) && !labels.has(id)) {
        finish(id, entry, InputState.SKIPPED);
      }
    } else if (labels.accept(label)) {
      boolean awaitsFirstFeatures =
          entry.getState() == InputState.WAITING && ledger.features().find(id).isEmpty();
      if (!awaitsFirstFeatures && entry.getState() != InputState.LABELED) {
        finish(id, entry, InputState.LABELED);
      }
      labels.announce(id, entry.getChangedAt());
    }
  }

  void onVerdict(VerdictRecord verdict) {
    String id = verdict.getId();
    InputEntry entry =
        ledger.entries().find(id).filter(found -> awaits(found, verdict)).orElse(null);
    if (entry == null) {
      metrics.counter("mutarank.verdicts.ignored").increment();
    } else if (verdict.getFailure() != null) {
      onFailure(id, entry, verdict.getFailure());
    } else if (!isWhole(verdict, entry)) {
      onFailure(
          id,
          entry,
          new Failure(FailureKind.ERROR, "the verdict does not fit the bundle's mutants"));
    } else {
      join.add(verdict, entry.getShards())
          .ifPresent(outcomes -> enqueue(bundle.featurizer().of(id, outcomes), entry));
    }
  }

  /**
   * Applies what time alone changes. Workers are past every task sent before {@code tasksReadUpTo}.
   */
  void review(String id, InputEntry entry, long tasksReadUpTo) {
    if (!isOpen(entry)) {
      forgetWhatIsDue(id, entry);
    } else if (bundle.hasLabel(id)) {
      finish(id, entry, InputState.LABELED);
    } else if (outbox.now() - entry.getAdmittedAt() > limits.maxAge().toMillis()) {
      finish(id, entry, InputState.EXPIRED);
    } else if (!entry.getBundle().equals(bundle.id())) {
      startRevision(storedInput(id), entry);
    } else if (entry.getState() == InputState.WAITING
        && entry.getChangedAt() + limits.taskDeadline().toMillis() < tasksReadUpTo) {
      onOverdue(id, entry);
    }
  }

  /** A label is never paid for twice, so its marker stays. */
  private void forgetWhatIsDue(String id, InputEntry entry) {
    if (outbox.now() - entry.getAdmittedAt() > limits.labelHorizon().toMillis()) {
      ledger.retired().remove(id);
      if (entry.getState() != InputState.LABELED
          && outbox.now() - entry.getChangedAt() > limits.replayHorizon().toMillis()) {
        ledger.entries().remove(id);
      }
    }
  }

  /**
   * A labeled input is scored once, if its label came first. Otherwise changed content is new, and
   * so is a dead input under a new bundle.
   */
  private boolean isReplay(InputEntry entry, long hash) {
    if (entry.getState() == InputState.LABELED) {
      return entry.getRevision() != NEVER_SCORED;
    }
    boolean secondChance =
        entry.getState() == InputState.DEAD && !entry.getBundle().equals(bundle.id());
    return entry.getContentHash() == hash && !secondChance;
  }

  private boolean awaits(InputEntry entry, VerdictRecord verdict) {
    return entry.getState() == InputState.WAITING
        && entry.getRevision() == verdict.getRevision()
        && entry.getBundle().equals(verdict.getBundle())
        && bundle.id().equals(verdict.getBundle())
        && verdict.getShard() >= 0
        && verdict.getShard() < entry.getShards()
        && (entry.getShards() == 1 || !join.has(verdict.getId(), verdict.getShard()));
  }

  private boolean isWhole(VerdictRecord verdict, InputEntry entry) {
    Layout layout = bundle.featurizer().layout();
    List<String> expected =
        new Shard(verdict.getShard(), entry.getShards())
            .groups(layout).stream().map(Group::name).toList();
    return verdict.getOutcomes().stream().map(OutcomeRecord::getGroup).toList().equals(expected)
        && verdict.getOutcomes().stream().map(Wire::toOutcome).allMatch(layout::fits);
  }

  /** Another try waits for the deadline, which spaces tries out and counts one for all shards. */
  private void onFailure(String id, InputEntry entry, Failure failure) {
    if (failure.getKind() == FailureKind.REFUSED) {
      bury(id, entry, DeadLetterCause.REFUSED, failure.getDetail());
    } else if (failure.getKind() == FailureKind.OTHER_BUNDLE) {
      // Workers are being upgraded, which is no fault of the input.
      count("misrouted");
      if (foreignWorkers.add(failure.getDetail())) {
        LOG.warn(
            "Inputs are waiting for a worker with bundle {}, but {}",
            bundle.id(),
            failure.getDetail());
      }
      entry.setTries(0);
      ledger.entries().put(id, entry);
    } else if (entry.getTries() >= limits.tries()) {
      bury(
          id,
          entry,
          DeadLetterCause.FAILED,
          failure.getDetail() + " (" + entry.getTries() + " tries)");
    }
  }

  /** Revisions follow the clock, so that none repeats even after an entry is forgotten. */
  private void startRevision(InputRecord input, InputEntry entry) {
    join.forget(input.getId(), entry.getShards());
    entry.setState(InputState.WAITING);
    entry.setBundle(bundle.id());
    entry.setRevision(Math.max(entry.getRevision() + 1, outbox.now()));
    entry.setShards(Math.min(limits.shards(), bundle.featurizer().layout().groups().size()));
    entry.setTries(0);
    dispatch(input, entry);
  }

  private void onOverdue(String id, InputEntry entry) {
    if (entry.getTries() >= limits.tries()) {
      bury(
          id,
          entry,
          DeadLetterCause.TIMED_OUT,
          "no worker answered in " + entry.getTries() + " tries; check the workers' logs");
    } else {
      count("retried");
      dispatch(storedInput(id), entry);
    }
  }

  private void dispatch(InputRecord input, InputEntry entry) {
    entry.setTries(entry.getTries() + 1);
    entry.setChangedAt(outbox.now());
    ledger.entries().put(input.getId(), entry);
    IntStream.range(0, entry.getShards())
        .filter(shard -> !join.has(input.getId(), shard))
        .forEach(
            shard ->
                outbox.send(
                    Topic.TASKS,
                    input.getId(),
                    AvroCodec.TASK.encode(
                        new TaskRecord(
                            input.getId(),
                            entry.getBundle(),
                            entry.getRevision(),
                            shard,
                            entry.getShards(),
                            input.getData()))));
  }

  private void enqueue(Features features, InputEntry entry) {
    count("scored");
    FeatureRecord record =
        Wire.toRecord(
            features, bundle.featurizer().layout().classes().get(features.answer()), entry);
    outbox.send(Topic.FEATURES, features.id(), AvroCodec.FEATURES.encode(record));
    if (labels.has(features.id())) {
      finish(features.id(), entry, InputState.LABELED);
      ledger.retired().put(features.id(), record);
      labels.announce(features.id(), entry.getChangedAt());
      return;
    }
    entry.setState(InputState.PENDING);
    ledger.entries().put(features.id(), entry);
    queue.add(record);
    // Two at a time, so that a lowered limit is reached without a stall.
    for (int i = 0; i < 2 && queue.size() > limits.pendingPerPartition(); i++) {
      finish(
          queue.lowest(), ledger.entries().find(queue.lowest()).orElseThrow(), InputState.EXPIRED);
    }
  }

  private void bury(String id, InputEntry entry, DeadLetterCause cause, String detail) {
    outbox.deadLetter(ledger.payloads().find(id).orElseThrow(), cause, detail);
    finish(id, entry, InputState.DEAD);
  }

  /** Leaves the entry, as the marker that stops replays. */
  private void finish(String id, InputEntry entry, InputState end) {
    count(end.name().toLowerCase(Locale.ROOT));
    if (isOpen(entry)) {
      queue.remove(id);
      join.forget(id, entry.getShards());
      ledger.payloads().remove(id);
    }
    entry.setState(labels.has(id) ? InputState.LABELED : end);
    entry.setChangedAt(outbox.now());
    ledger.entries().put(id, entry);
  }

  private static boolean isOpen(InputEntry entry) {
    return entry.getState() == InputState.WAITING || entry.getState() == InputState.PENDING;
  }

  private InputEntry blankEntry() {
    return new InputEntry(
        InputState.EXPIRED, bundle.id(), NEVER_SCORED, 0, 0, 0L, outbox.now(), outbox.now());
  }

  private InputRecord storedInput(String id) {
    return Envelopes.input(ledger.payloads().find(id).orElseThrow());
  }

  private void count(String event) {
    metrics.counter("mutarank.inputs", "event", event).increment();
  }
}
