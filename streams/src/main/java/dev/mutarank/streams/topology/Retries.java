package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.InputEntry;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what follows a failed or missing verdict. Another try waits for the deadline, which
 * spaces tries out and counts one for all shards.
 */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

  private final Set<String> foreignWorkers = new HashSet<>();
  private final Partition partition;
  private final Dispatcher dispatcher;
  private final QueueExits exits;

  Retries(Partition partition, Dispatcher dispatcher, QueueExits exits) {
    this.partition = partition;
    this.dispatcher = dispatcher;
    this.exits = exits;
  }

  void onFailure(String id, InputEntry entry, Failure failure) {
    if (failure.getKind() == FailureKind.REFUSED) {
      onRefusal(id, entry, failure.getDetail());
    } else if (failure.getKind() == FailureKind.OTHER_BUNDLE) {
      // Workers are being upgraded, which is no fault of the input.
      partition.count("misrouted");
      if (foreignWorkers.add(failure.getDetail())) {
        LOG.warn(
            "Inputs are waiting for a worker with bundle {}, but {}",
            partition.bundle().id(),
            failure.getDetail());
      }
      entry.setTries(0);
      partition.stores().entries().put(id, entry);
    } else if (entry.getTries() >= partition.limits().tries()) {
      String detail = failure.getDetail() + " (" + entry.getTries() + " tries)";
      exits.deadLetter(id, entry, DeadLetterCause.FAILED, detail);
    }
  }

  void onOverdue(String id, InputEntry entry) {
    if (entry.getTries() >= partition.limits().tries()) {
      String detail =
          "no worker answered in " + entry.getTries() + " tries; check the workers' logs";
      exits.deadLetter(id, entry, DeadLetterCause.TIMED_OUT, detail);
    } else {
      partition.count("retried");
      dispatcher.send(partition.input(id), entry);
    }
  }

  /**
   * In a live graph an input may overtake the update that adds its node, so it gets a second try.
   */
  private void onRefusal(String id, InputEntry entry, String detail) {
    if (partition.graph().surroundings().isRemoved(id)
        && partition.stores().features().find(id).isPresent()) {
      exits.withdraw(id, entry);
    } else if (partition.graph().offset() == 0 || entry.getTries() > 1) {
      exits.deadLetter(id, entry, DeadLetterCause.REFUSED, detail);
    }
  }
}
