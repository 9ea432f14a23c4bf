package dev.mutarank.streams.queue;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The details of the inputs that were last claimed here, up to a limit on their size. Thread-safe.
 */
final class DetailCache {
  private static final long MOST_CHARACTERS = 32 << 20;
  private static final long OVERHEAD = 2_000;

  private final Map<String, Detail> byId = new LinkedHashMap<>();
  private long size;

  synchronized void put(String id, Detail detail) {
    Optional.ofNullable(byId.remove(id)).ifPresent(old -> size -= sizeOf(old));
    byId.put(id, detail);
    size += sizeOf(detail);
    for (Iterator<Detail> oldest = byId.values().iterator();
        size > MOST_CHARACTERS;
        oldest.remove()) {
      size -= sizeOf(oldest.next());
    }
  }

  synchronized Optional<Detail> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  private static long sizeOf(Detail detail) {
    return detail.data().length() + OVERHEAD;
  }
}
