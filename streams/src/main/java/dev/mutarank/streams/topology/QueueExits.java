package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.ForgetRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.Receipt;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.internal.ErasedIds;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.kafka.Topic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;

/** Takes inputs out of the queue, puts them back on an undo, and drops their old records. */
record QueueExits(Partition partition, Dispatcher dispatcher, PendingQueue queue, Labels labels) {
  private static final Duration DEAD_LETTERS_KEPT = Duration.ofDays(31);

  /** Ends an input in a final state. Its entry stays, so that a replay is recognized. */
  void finish(String id, InputEntry entry, InputState end) {
    partition.count(end.name().toLowerCase(Locale.ROOT));
    if (Partition.isOpen(entry)) {
      queue.remove(id);
      dispatcher.cancel(id, entry);
    }
    entry.setState(labels.has(id) ? InputState.LABELED : end);
    entry.setChangedAt(partition.now());
    stores().entries().put(id, entry);
    if (entry.getState() == InputState.LABELED) {
      keepExample(id);
    } else if (end == InputState.DEAD) {
      stores().payloads().remove(id);
    }
  }

  void deadLetter(String id, InputEntry entry, DeadLetterCause cause, String detail) {
    partition.outbox().deadLetter(stores().payloads().find(id).orElseThrow(), cause, detail);
    finish(id, entry, InputState.DEAD);
  }

  /**
   * Puts an input back with the features that it left with. Without those, it may be sent again.
   */
  void reopen(String id, InputEntry entry) {
    StoredInput stored =
        stores().retired().find(id).filter(any -> !partition.bundle().hasLabel(id)).orElse(null);
    if (stored == null) {
      withdraw(id, entry);
      return;
    }
    if (stores().payloads().find(id).isEmpty()) {
      String topic = partition.topology().deployment().topic(Topic.INPUTS);
      ByteBuffer key = ByteBuffer.wrap(id.getBytes(UTF_8));
      ByteBuffer blank = ByteBuffer.wrap(Input.of(id).data().getBytes(UTF_8));
      stores().payloads().put(id, new Original(topic, -1, -1L, key, blank));
    }
    entry.setState(InputState.PENDING);
    entry.setBundle(stored.getScored().getFeatures().getBundle());
    stores().entries().put(id, entry);
    stores().retired().remove(id);
    boolean sameBundle = LiveRecords.newestFeatures(stored).getBundle().equals(entry.getBundle());
    queue.add(
        new StoredInput(
            stored.getScored(),
            sameBundle ? stored.getVector() : null,
            null,
            stored.getObservation()));
  }

  /** Drops all that was known of an id's earlier content, so that no label meets it from now on. */
  void replace(String id, long sentAt, boolean overtaken) {
    labels.supersede(id, sentAt, queue.holder(id), overtaken);
    stores().overtaking().forgetViewer(id);
    queue.retire(id);
    stores().retired().find(id).ifPresent(labels.auditor()::withdraw);
    stores().retired().remove(id);
  }

  /** Expires an input, such as a removed node, so that it counts as new if it is sent again. */
  void withdraw(String id, InputEntry entry) {
    entry.setContentHash(0);
    finish(id, entry, InputState.EXPIRED);
  }

  /**
   * Drops a finished input's records once their horizons have passed, and returns whether its entry
   * went too. A labeled input keeps its entry, so that nobody is asked to label it again, and its
   * content, so that it can teach a later bundle.
   */
  boolean dropOutdated(String id, InputEntry entry) {
    if (entry.getState() != InputState.FORGOTTEN
        && !partition.isOlder(entry.getAdmittedAt(), partition.limits().labelHorizon())) {
      return false;
    }
    stores().audits().remove(id);
    labels.auditor().challengers().forget(id);
    if (entry.getState() == InputState.LABELED) {
      stores().overtaking().dropOutdated(id, partition.now());
      return false;
    }
    Stream.of(stores().retired(), stores().payloads()).forEach(store -> store.remove(id));
    boolean overdue = partition.isOlder(entry.getChangedAt(), partition.limits().replayHorizon());
    if (overdue) {
      labels.erase(id);
      stores().entries().remove(id);
    }
    return overdue;
  }

  /**
   * Erases all but the id, which keeps records that are still on their way from bringing it back.
   */
  void forget(ForgetRecord request, InputEntry entry) {
    String id = request.getId();
    Receipt receipt =
        new Receipt(
            partition.bundle().id(),
            entry.getRevision() != Lifecycle.NEVER_SCORED,
            labels.has(id),
            partition.bundle().holds(id),
            partition.graph().surroundings().startedWith(id),
            partition.now() + partition.limits().replayHorizon().toMillis());
    // The marker of a dead input outlasts its dead letter, which could otherwise be sent again.
    long extra =
        entry.getState() == InputState.DEAD
            ? Math.max(0, DEAD_LETTERS_KEPT.minus(partition.limits().replayHorizon()).toMillis())
            : 0;
    labels.erase(id);
    labels.auditor().erase(id);
    finish(id, entry, InputState.FORGOTTEN);
    InputEntry marker =
        new InputEntry(
            InputState.FORGOTTEN,
            "",
            Lifecycle.NEVER_SCORED,
            0,
            0,
            0L,
            0L,
            partition.now() + extra);
    stores().entries().put(id, marker);
    dropOutdated(id, entry);
    Outbox outbox = partition.outbox();
    Stream.of(Topic.FEEDBACK, Topic.EXAMPLES, Topic.SETTLED, Topic.AUDITS)
        .forEach(topic -> outbox.send(topic, id, null));
    outbox.send(
        Topic.RECEIPTS,
        request.getRequest(),
        AvroCodec.RECEIPT.encode(receipt),
        ErasedIds.headersOf(id));
  }

  /**
   * Copies a labeled input's content to where {@code export} finds it. If it has no content, its
   * payload is dropped, since an undo can make that again.
   */
  private void keepExample(String id) {
    stores()
        .payloads()
        .find(id)
        .map(Envelopes::input)
        .filter(found -> !found.getData().equals(Input.of(id).data()))
        .ifPresentOrElse(
            found -> partition.outbox().send(Topic.EXAMPLES, id, AvroCodec.INPUT.encode(found)),
            () -> dropContent(id));
  }

  /** What the examples topic has under the id could only be its earlier content. */
  private void dropContent(String id) {
    stores().payloads().remove(id);
    if (!partition.bundle().holdsInputs()) {
      partition.outbox().send(Topic.EXAMPLES, id, null);
    }
  }

  private PartitionStores stores() {
    return partition.stores();
  }
}
