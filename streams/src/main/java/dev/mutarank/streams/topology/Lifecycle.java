package dev.mutarank.streams.topology;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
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
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.Action;
import dev.mutarank.schemas.avro.internal.DeskRequest;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Topic;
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
  private final Scoring scoring;
  private final Relearning relearning;
  private final Histories histories;
  private final Decisions decisions;
  private final DeskRequests requests;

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
    labels = new Labels(partition, auditor);
    scoring = new Scoring(partition, queue, auditor);
    relearning = new Relearning(partition, labels);
    exits = new QueueExits(partition, dispatcher, queue, labels);
    retries = new Retries(partition, dispatcher, exits);
    histories = new Histories(partition);
    decisions = new Decisions(partition, queue, labels, exits);
    requests = new DeskRequests(partition, queue, decisions);
  }

  /**
   * An input that {@code diedAt} some time, and is sent again, counts only if nothing has come
   * under its id since.
   */
  void onInput(Original original, long sentAt, Optional<Long> diedAt, Arrival arrival) {
    InputRecord input = Envelopes.input(original);
    String id = input.getId();
    partition.limits().sizes().require(input.getData());
    if (Envelopes.isChallenger(input)) {
      onChallenger(input);
      return;
    }
    long hash = Seeds.stream(0, input.getData()).nextLong();
    Optional<InputEntry> known = entries.find(id);
    Optional<LabelRecord> ahead =
        known.flatMap(any -> stores.overtaking().awaiting(id, arrival.admittedAt()));
    if (known.isPresent()
        && !isOvertaken(known.get(), diedAt)
        && hasOtherContent(input, known.get(), hash)) {
      exits.replace(id, sentAt, ahead.isPresent());
    } else if (bundle.hasLabel(id)
        || (known.isPresent() && isRepeat(id, known.get(), hash, diedAt))) {
      partition.count("repeated");
      return;
    }
    partition.count("admitted");
    InputEntry entry = known.orElseGet(this::blankEntry);
    entry.setContentHash(hash);
    entry.setAdmittedAt(partition.now());
    stores.payloads().put(id, original);
    scoring.expect(input, known.isEmpty());
    dispatcher.startRevision(input, entry);
    ahead.filter(any -> !labels.has(id)).ifPresent(label -> decisions.onLabel(label, entry));
  }

  /**
   * An answer for an unknown id gets an entry, so that the sweep drops it if the input never comes.
   */
  private void onChallenger(InputRecord answer) {
    String id = answer.getId();
    Optional<InputEntry> known = entries.find(id);
    InputState state = known.map(InputEntry::getState).orElse(InputState.WAITING);
    if (state != InputState.FORGOTTEN && !bundle.hasLabel(id)) {
      auditor.challengers().onAnswer(answer, state == InputState.WAITING, labels.of(id));
      if (known.isEmpty()) {
        stores.entries().put(id, blankEntry());
      }
    }
  }

  void onLabel(LabelRecord label, Arrival arrival) {
    String id = label.getId();
    if (arrival.ahead()
        ? labels.isReplacedSince(id, arrival.admittedAt())
        : stores.overtaking().outdates(id, arrival.admittedAt(), label.getTime())) {
      labels.count("outdated");
      return;
    }
    InputEntry entry = entryOf(id);
    if (isNoted(id, arrival) && !labels.isOutdated(label, queue.holder(id))) {
      String viewer = viewer(id);
      if (viewer.isEmpty() || !viewer.equals(label.getAuthor())) {
        stores.overtaking().note(label, arrival.admittedAt());
      } else if (!label.getSkipped()) {
        stores.overtaking().noteSeen(id, viewer, arrival.admittedAt());
      }
    }
    decisions.onLabel(label, entry);
  }

  void onUndo(String id, String author, Arrival arrival) {
    if (isNoted(id, arrival)) {
      stores.overtaking().noteSeen(id, viewer(id), arrival.admittedAt());
    } else if (stores.overtaking().outdates(id, arrival.admittedAt(), 0)) {
      return;
    }
    decisions.onUndo(id, author, entryOf(id));
  }

  void onRequest(DeskRequest request, Arrival arrival) {
    String id = request.getId();
    requests
        .answer(request, entryOf(id))
        .filter(step -> step.action() != Action.OPINION && step.action() != Action.SKIP)
        .filter(step -> isNoted(id, arrival))
        .ifPresent(step -> stores.overtaking().noteSeen(id, step.author(), arrival.admittedAt()));
  }

  /**
   * Whether a decision needs a note of {@link Overtaking}. An unknown id then gets an entry, so
   * that the sweep drops the note in time.
   */
  private boolean isNoted(String id, Arrival arrival) {
    if (!arrival.ahead()) {
      return false;
    }
    Optional<InputEntry> known = entries.find(id);
    if (known.isEmpty()) {
      stores.entries().put(id, blankEntry());
    }
    return known.filter(entry -> entry.getState() == InputState.FORGOTTEN).isEmpty();
  }

  /** Who has the id's present content before them; empty if nobody is known to. */
  private String viewer(String id) {
    String holder = queue.holder(id);
    return holder.isEmpty() ? stores.overtaking().viewer(id) : holder;
  }

  void onForget(ForgetRecord request) {
    relearning.forget(request.getId());
    exits.forget(request, entryOf(request.getId()));
  }

  void onVerdict(Verdict verdict) {
    VerdictRecord record = verdict.record();
    String id = record.getId();
    InputEntry entry = entryOf(id);
    if (relearning.awaits(entry, record)) {
      relearning.onVerdict(verdict, entry);
    } else if (!dispatcher.awaits(entry, record)) {

      partition.topology().metrics().counter("mutarank.verdicts.ignored").increment();
    } else if (record.getFailure() != null) {
      retries.onFailure(id, entry, record.getFailure());
    } else if (!Dispatcher.fits(record, partition.layout(), entry.getShards())) {
      String detail = "the verdict does not fit the bundle's mutants";
      retries.onFailure(id, entry, new Failure(FailureKind.ERROR, detail));
    } else {
      join.add(verdict, entry.getShards())
          .ifPresent(all -> enqueue(scoring.of(id, all, entry), entry));
    }
  }

  boolean hasBacklog() {
    return inFlight.isBacklog();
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
      scoring.forget(id);
      if (entry.getState() == InputState.LABELED) {
        histories.adopt(id);
        relearning.review(id, entry, overdueBefore(tasksReadUpTo));
      }
      return exits.dropOutdated(id, entry);
    } else if (bundle.hasLabel(id)) {
      auditor.onLabel(id, bundle.labels().getOrDefault(id, ""));
      exits.finish(id, entry, InputState.LABELED);
    } else if (isTooOld(id, entry)) {
      exits.finish(id, entry, InputState.EXPIRED);
      return true;
    } else if (!entry.getBundle().equals(bundle.id())
        || (entry.getState() == InputState.PENDING && queue.awaitsVector(id))) {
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

  /** Whether the id has stood for another input until now. A node's content is in its graph. */
  private boolean hasOtherContent(InputRecord input, InputEntry entry, long hash) {
    return entry.getRevision() != NEVER_SCORED
        && entry.getContentHash() != hash
        && !bundle.holdsInputs()
        && stores
            .payloads()
            .find(input.getId())
            .map(earlier -> !Envelopes.haveSameContent(Envelopes.input(earlier), input))
            .orElse(true);
  }

  /** Whether the id was admitted again after the dead letter that is now sent. */
  private static boolean isOvertaken(InputEntry entry, Optional<Long> diedAt) {
    return diedAt.isPresent() && entry.getAdmittedAt() >= diedAt.get();
  }

  /** A dead input's own dead letter revives it, where a mere replay does not. */
  private boolean isRepeat(String id, InputEntry entry, long hash, Optional<Long> diedAt) {
    boolean revives =
        diedAt.isPresent() && entry.getState() == InputState.DEAD && entry.getContentHash() == hash;
    return !revives && (isOvertaken(entry, diedAt) || isReplay(id, entry, hash));
  }

  /**
   * A labeled input is scored once, if its label came first. Otherwise another logged answer is
   * new, and so is a dead input under a new bundle or in a changed graph.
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

  private void enqueue(Scoring.Scored result, InputEntry entry) {
    StoredInput scored = result.stored();
    FeatureRecord features = scored.getScored().getFeatures();
    String id = features.getId();
    commits.verdictTook(partition.now() - entry.getChangedAt());

    inFlight.remove(id);
    partition.count("scored");
    partition.outbox().send(Topic.FEATURES, id, AvroCodec.FEATURES.encode(features));
    if (labels.has(id)) {
      exits.finish(id, entry, InputState.LABELED);
      stores.retired().put(id, scored);
      histories.noteAnswer(id);
      labels.announce(id, entry.getChangedAt());
      return;
    }

    queue.add(scored, result.appraisal());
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
