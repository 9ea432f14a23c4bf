package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Topic;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Finds the pending inputs whose graph has changed, and has them scored again. Only a few are with
 * the workers at a time, so new inputs never queue behind a hub's whole neighbourhood, and many
 * updates near one node cost one run.
 */
final class GraphRefresh {
  private static final int MOST_UNDER_WAY = 256;
  private static final int MOST_BEHIND_A_BACKLOG = 16;
  private static final int SLICE = 10_000;
  private static final int REST_PER_WORK = 4;

  /** The progress of a partition that holds an outdated score. */
  private static final long BEHIND = -1;

  private final Partition partition;
  private final PendingIndex index;
  private final Set<String> underWay = new HashSet<>();
  private Iterator<String> walk = Collections.emptyIterator();
  private long walkOffset;
  private long reported;
  private long workNanos;
  private long restUntil;

  GraphRefresh(Partition partition, PendingIndex index) {
    this.partition = partition;
    this.index = index;
  }

  /** {@code rescore} says whether it sent the input to the workers. */
  void step(Predicate<String> rescore, boolean backlog) {
    int most = backlog ? MOST_BEHIND_A_BACKLOG : MOST_UNDER_WAY;
    long offset = partition.graph().offset();
    if (!walk.hasNext()) {
      if (offset == walkOffset || partition.now() < restUntil) {
        return;
      }
      walk = index.ids().iterator();
      walkOffset = offset;
      workNanos = 0;
    }
    long start = System.nanoTime();
    for (int i = 0; i < SLICE && walk.hasNext() && underWay.size() < most; i++) {
      String id = walk.next();
      if (isOutdated(id) && rescore.test(id)) {
        underWay.add(id);
      }
    }
    workNanos += System.nanoTime() - start;
    if (!walk.hasNext()) {
      restUntil = partition.now() + REST_PER_WORK * TimeUnit.NANOSECONDS.toMillis(workNanos);
      report(walkOffset);
    }
  }

  boolean isWalking() {
    return walk.hasNext() || partition.graph().offset() != walkOffset;
  }

  /** An input that was with the workers while its graph changed needs another walk. */
  void onScored(String id) {
    underWay.remove(id);
    if (isOutdated(id)) {
      walkOffset = BEHIND;
      report(BEHIND);
    }
  }

  void onLeft(String id) {
    underWay.remove(id);
  }

  private boolean isOutdated(String id) {
    return index
        .find(id)
        .filter(found -> partition.graph().outdates(id, found.graphOffset()))
        .isPresent();
  }

  /** Tells {@link Backlog} that every input outdated before the offset has gone to the workers. */
  private void report(long offset) {
    if (offset != reported) {
      reported = offset;
      byte[] value = String.valueOf(offset).getBytes(UTF_8);
      partition.outbox().send(Topic.PROGRESS, String.valueOf(partition.number()), value);
    }
  }
}
