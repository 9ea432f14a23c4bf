package dev.mutarank.streams.topology;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.ForgetRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.internal.VerdictMetadata;
import dev.mutarank.streams.kafka.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The rules that move one partition's inputs between states.
 *
 * <pre>
 * input ─► WAITING ─► PENDING ─► LABELED   a label came, at any point
 *             │  ▲       ├─────► SKIPPED   a labeler could not decide
 *             │  │       ├─────► EXPIRED   too old, removed, or the lowest score of a full queue
 *             │  └───────┘                 its content, its graph or the bundle changed
 *             └────────────────► DEAD      refused, or out of tries
 * any state ───────────────────► FORGOTTEN it was erased
 * </pre>
 */
final class Lifecycle {
  static final long NEVER_SCORED = 0;

  private static final int MOST_VERSIONS_KEPT = 100_000;

  /**
   * The model versions of inputs that await their first verdict, which saves reading them again.
   */
  private final Map<String, String> versions = new HashMap<>();

  private final InFlightTasks inFlight = new InFlightTasks();
  private final Partition partition;
  private final Bundle bundle;
  private final PartitionStores stores;
  private final Entries entries;
  private final PendingQueue queue;
  private final Auditor auditor;
  private final CommitSchedule commits;
  private final VerdictJoin join;
  private final Dispatcher dispatcher;
  private final Labels labels;
  private final QueueExits exits;
  private final Retries retries;

  Lifecycle(Partition partition, PendingQueue queue, Auditor auditor, CommitSchedule commits) {
    this.partition = partition;
    this.queue = queue;
    this.auditor = auditor;
    this.commits = commits;
    bundle = partition.bundle();
    stores = partition.stores();
    entries = new Entries(stores.entries(), queue);
    join = new VerdictJoin(stores.verdicts());
    dispatcher = new Dispatcher(partition, join, inFlight);
    labels = new Labels(stores, partition.outbox(), partition.topology().metrics(), auditor);
    exits = new QueueExits(partition, dispatcher, queue, labels);
    retries = new Retries(partition, dispatcher, exits);
  }

  void onInput(Original original) {
    InputRecord input = Envelopes.input(original);
    long hash = Seeds.stream(0, input.getData()).nextLong();
    Optional<InputEntry> known = entries.find(input.getId());
    if (bundle.hasLabel(input.getId())
        || (known.isPresent() && isReplay(input.getId(), known.get(), hash))) {
      partition.count("repeated");
      return;
    }
    partition.count("admitted");
    InputEntry entry = known.orElseGet(this::blankEntry);
    entry.setContentHash(hash);
    entry.setAdmittedAt(partition.now());
    stores.payloads().put(input.getId(), original);
    versions.remove(input.getId());
    if (versions.size() < MOST_VERSIONS_KEPT) {
      versions.put(input.getId(), Envelopes.modelVersion(input));
    }
    dispatcher.startRevision(input, entry);
  }

  void onLabel(LabelRecord label) {
    String id = label.getId();
    InputEntry entry = entryOf(id);
    if (label.getSkipped()) {
      if (Partition.isOpen(entry) && !labels.has(id)) {
        exits.finish(id, entry, InputState.SKIPPED);
      }
    } else if (entry.getState() != InputState.FORGOTTEN && labels.accept(label)) {
      boolean awaitsFirstFeatures =
          entry.getState() == InputState.WAITING && stores.features().find(id).isEmpty();
      if (!awaitsFirstFeatures && entry.getState() != InputState.LABELED) {
        exits.finish(id, entry, InputState.LABELED);
      }
      labels.announce(id, entry.getChangedAt());
    }
  }

  /** Takes back a label or skip. The input returns to the queue if it is still known. */
  void onUndo(String id) {
    InputEntry entry = entryOf(id);
    labels.retract(id);
    if (entry.getState() == InputState.LABELED || entry.getState() == InputState.SKIPPED) {
      exits.reopen(id, entry);
    }
  }

  void onForget(ForgetRecord request) {
    exits.forget(request, entryOf(request.getId()));
  }

  void onVerdict(Verdict verdict) {
    VerdictRecord record = verdict.record();
    String id = record.getId();
    InputEntry entry =
        entries.find(id).filter(found -> dispatcher.awaits(found, record)).orElse(null);
    if (entry == null) {
      partition.topology().metrics().counter("mutarank.verdicts.ignored").increment();
    } else if (record.getFailure() != null) {
      retries.onFailure(id, entry, record.getFailure());
    } else if (!dispatcher.fitsLayout(record, entry)) {
      String detail = "the verdict does not fit the bundle's mutants";
      retries.onFailure(id, entry, new Failure(FailureKind.ERROR, detail));
    } else {
      join.add(verdict, entry.getShards()).ifPresent(all -> enqueue(scored(id, all, entry), entry));
    }
  }

  /** Scores a pending input again, which keeps its place meanwhile. Returns whether it was sent. */
  boolean onGraphChange(String id) {
    InputEntry entry = entryOf(id);
    if (entry.getState() != InputState.PENDING) {
      return false;
    }
    if (partition.graph().surroundings().isRemoved(id)) {
      exits.withdraw(id, entry);
      return false;
    }
    partition.count("refreshed");
    dispatcher.startRevision(partition.input(id), entry);
    return true;
  }

  /**
   * Applies what time alone changes, and returns whether the entry was past its time. Workers are
   * past every task sent before {@code tasksReadUpTo}.
   */
  boolean review(String id, InputEntry entry, long tasksReadUpTo) {
    if (!Partition.isOpen(entry)) {
      versions.remove(id);
      return exits.dropOutdated(id, entry);
    } else if (bundle.hasLabel(id)) {
      auditor.onLabel(id, bundle.labels().getOrDefault(id, ""));
      exits.finish(id, entry, InputState.LABELED);
    } else if (isTooOld(id, entry)) {
      exits.finish(id, entry, InputState.EXPIRED);
      return true;
    } else if (!entry.getBundle().equals(bundle.id())) {
      dispatcher.startRevision(partition.input(id), entry);
    } else if (entry.getState() == InputState.WAITING) {
      if (entry.getChangedAt() < overdueBefore(tasksReadUpTo)) {
        retries.onOverdue(id, entry);
      } else {
        inFlight.add(id, entry.getChangedAt());
      }
    }
    return false;
  }

  /** Reviews some of the inputs whose verdicts are overdue, without a walk. */
  void reviewOverdue(long tasksReadUpTo) {
    for (String id : inFlight.takeSentBefore(overdueBefore(tasksReadUpTo))) {
      entries.find(id).ifPresent(entry -> review(id, entry, tasksReadUpTo));
    }
  }

  private long overdueBefore(long tasksReadUpTo) {
    return tasksReadUpTo - partition.limits().taskDeadline().toMillis();
  }

  /** An audit item stays for as long as its label would count. */
  private boolean isTooOld(String id, InputEntry entry) {
    return partition.isOlder(entry.getAdmittedAt(), partition.limits().maxAge())
        && (!auditor.isDrawn(id)
            || partition.isOlder(entry.getAdmittedAt(), partition.limits().labelHorizon()));
  }

  /**
   * A labeled input is scored once, if its label came first. Otherwise changed content is new, and
   * so is a dead input under a new bundle or in a changed graph.
   */
  private boolean isReplay(String id, InputEntry entry, long hash) {
    return switch (entry.getState()) {
      case FORGOTTEN -> true;
      case LABELED -> entry.getRevision() != NEVER_SCORED;
      case DEAD ->
          entry.getContentHash() == hash
              && entry.getBundle().equals(bundle.id())
              && !partition.graph().outdates(id, 0);
      default -> entry.getContentHash() == hash;
    };
  }

  /** Joins the shards. An input is counted and drawn for audits once per bundle and version. */
  private ScoredRecord scored(String id, List<Verdict> verdicts, InputEntry entry) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      verdict.record().getOutcomes().forEach(outcome -> outcomes.add(Wire.toOutcome(outcome)));
    }
    Features features = bundle.featurizer().of(id, outcomes);
    VerdictMetadata metadata =
        verdicts.stream()
            .flatMap(verdict -> verdict.metadata().stream())
            .reduce(VerdictMetadata::stalest)
            .orElse(VerdictMetadata.NONE);
    String predicted = partition.layout().classes().get(features.answer());
    String version =
        Objects.requireNonNullElseGet(
            versions.remove(id), () -> Envelopes.modelVersion(partition.input(id)));
    boolean fresh = !queue.holds(id, version);
    partition.meters().time(entry, fresh, partition.now());
    commits.verdictTook(partition.now() - entry.getChangedAt());
    if (fresh) {
      auditor.admit(features, predicted, version, entry);
      partition.meters().countViolations(features);
    }
    long signature =
        metadata.signature() == Signature.NONE
            ? Signature.NONE
            : new Signature().add(metadata.signature()).add(predicted).value();
    FeatureRecord record = Wire.toRecord(features, predicted, entry);
    return new ScoredRecord(
        record, signature, metadata.graphOffset(), version, auditor.isDrawn(id));
  }

  private void enqueue(ScoredRecord scored, InputEntry entry) {
    String id = scored.getFeatures().getId();
    inFlight.remove(id);
    partition.count("scored");
    partition.outbox().send(Topic.FEATURES, id, AvroCodec.FEATURES.encode(scored.getFeatures()));
    if (labels.has(id)) {
      exits.finish(id, entry, InputState.LABELED);
      stores.retired().put(id, scored);
      labels.announce(id, entry.getChangedAt());
      return;
    }

    queue.add(scored);
    // Two at a time, so that a lowered limit is reached without a stall.
    for (int i = 0; i < 2; i++) {
      queue.nextToEvict(id).ifPresent(out -> exits.finish(out, entryOf(out), InputState.EXPIRED));
    }
  }

  private InputEntry entryOf(String id) {
    return entries.find(id).orElseGet(this::blankEntry);
  }

  private InputEntry blankEntry() {
    return new InputEntry(
        InputState.EXPIRED, bundle.id(), NEVER_SCORED, 0, 0, 0L, partition.now(), partition.now());
  }
}
