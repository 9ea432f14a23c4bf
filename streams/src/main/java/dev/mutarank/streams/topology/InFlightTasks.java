package dev.mutarank.streams.topology;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The inputs whose tasks are out, oldest first, so that a retry need not wait for the {@link Sweep}
 * to walk a large store. It is only a hint: the sweep finds what did not fit or was sent before a
 * restart.
 */
final class InFlightTasks {
  static final int MOST_KEPT = 20_000;
  static final int MOST_AT_ONCE = 1_000;

  private final Map<String, Long> sentAt = new LinkedHashMap<>();

  /** An input that is already here keeps its place and time. */
  void add(String id, long time) {
    if (sentAt.size() < MOST_KEPT) {
      sentAt.putIfAbsent(id, time);
    }
  }

  /** Whether more inputs wait than a worker takes in one batch. */
  boolean isBacklog() {
    return sentAt.size() > MOST_AT_ONCE;
  }

  void remove(String id) {
    sentAt.remove(id);
  }

  /** Removes and returns the first few that were sent before {@code time}. */
  List<String> takeSentBefore(long time) {
    List<String> ids =
        sentAt.entrySet().stream()
            .takeWhile(sent -> sent.getValue() < time)
            .limit(MOST_AT_ONCE)
            .map(Map.Entry::getKey)
            .toList();
    ids.forEach(sentAt::remove);
    return ids;
  }
}
