package dev.mutarank.streams.queue;

import dev.mutarank.schemas.Priority;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts pending inputs into those that are shown and those that hide behind a duplicate. The oldest
 * of a group stands for it, so that every reader picks the same one, whatever the ranker. Once one
 * has a label, that one stands for the group, and none is shown. Not thread-safe.
 */
final class Duplicates {
  private static final Comparator<Priority> OLDEST_FIRST =
      Comparator.comparingLong(Priority::admittedAt).thenComparing(Priority::id);

  private final ScoreBoard<Priority> shown;

  /** The id of each group's shown input. */
  private final Map<String, String> leaders = new HashMap<>();

  private final Map<String, NavigableSet<Priority>> followers = new HashMap<>();
  private final Map<String, Priority> hidden = new HashMap<>();
  private final Map<String, String> signatureOfLabeled = new HashMap<>();
  private final Map<String, Integer> labels = new HashMap<>();

  Duplicates(ScoreBoard<Priority> shown) {
    this.shown = shown;
  }

  void put(Priority item) {
    Priority old = shown.find(item.id()).orElse(null);
    if (old != null
        && old.admittedAt() == item.admittedAt()
        && groupOf(old).equals(groupOf(item))) {
      shown.put(item.sharingTextWith(old));
      return;
    }
    remove(item.id());
    String group = groupOf(item);
    if (group.isEmpty()) {
      shown.put(item);
    } else if (!labels.containsKey(group) && leaders.putIfAbsent(group, item.id()) == null) {
      shown.put(item);
    } else {
      hide(item);
      elect(item.signature());
    }
  }

  void remove(String id) {
    Priority old = find(id).orElse(null);
    if (old != null) {
      shown.remove(id);
      leaders.remove(old.signature(), id);
      unhide(old);
      elect(old.signature());
    }
  }

  /** Notes a labeled input's signature, or with null that its label is gone. */
  void settle(String id, @Nullable String signature) {
    String former =
        signature == null ? signatureOfLabeled.remove(id) : signatureOfLabeled.put(id, signature);
    if (signature != null) {
      labels.merge(signature, 1, Integer::sum);
      elect(signature);
    }
    if (former != null) {
      labels.computeIfPresent(former, (key, count) -> count == 1 ? null : count - 1);
      elect(former);
    }
  }

  Optional<Priority> find(String id) {
    return shown.find(id).or(() -> Optional.ofNullable(hidden.get(id)));
  }

  /** A shown item with its count. */
  Priority counted(Priority item) {
    return item.representing(followersOf(groupOf(item)).size());
  }

  /** The other pending inputs of the group that a pending or labeled input is in, oldest first. */
  Stream<Priority> of(String id) {
    String group =
        find(id).map(Priority::signature).orElseGet(() -> signatureOfLabeled.getOrDefault(id, ""));
    return Stream.concat(
            Stream.ofNullable(leaders.get(group)).flatMap(leader -> shown.find(leader).stream()),
            followersOf(group).stream())
        .filter(item -> !item.id().equals(id));
  }

  Collection<Priority> hidden() {
    return hidden.values();
  }

  /** An audit item is in no group. */
  private static String groupOf(Priority item) {
    return item.audit() ? "" : item.signature();
  }

  private void elect(String group) {
    Optional.ofNullable(leaders.remove(group))
        .flatMap(shown::find)
        .ifPresent(
            leader -> {
              shown.remove(leader.id());
              hide(leader);
            });
    if (!labels.containsKey(group) && followers.containsKey(group)) {
      Priority oldest = followersOf(group).first();
      unhide(oldest);
      shown.put(oldest);
      leaders.put(group, oldest.id());
    }
  }

  private void hide(Priority item) {
    hidden.put(item.id(), item);
    followers.computeIfAbsent(item.signature(), group -> new TreeSet<>(OLDEST_FIRST)).add(item);
  }

  private void unhide(Priority item) {
    if (hidden.remove(item.id()) != null) {
      followers.computeIfPresent(
          item.signature(), (group, items) -> items.remove(item) && items.isEmpty() ? null : items);
    }
  }

  private NavigableSet<Priority> followersOf(String group) {
    return followers.getOrDefault(group, Collections.emptyNavigableSet());
  }
}
