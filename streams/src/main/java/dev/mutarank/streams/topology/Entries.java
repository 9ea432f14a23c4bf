package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import java.util.Optional;

/**
 * The entry of each input. Its first score does not write it again: a waiting entry whose revision
 * the queue holds is pending.
 */
record Entries(AvroStore<InputEntry> stored, PendingQueue queue) {
  Optional<InputEntry> find(String id) {
    return stored.find(id).map(entry -> current(id, entry));
  }

  InputEntry current(String id, InputEntry entry) {
    if (entry.getState() == InputState.WAITING && queue.holdsRevision(id, entry.getRevision())) {
      entry.setState(InputState.PENDING);
    }
    return entry;
  }
}
