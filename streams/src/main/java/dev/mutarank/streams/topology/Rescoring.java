package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.RescoreCursor;
import dev.mutarank.schemas.avro.internal.RescoreWalk;
import dev.mutarank.schemas.avro.internal.StoredInput;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Walks the pending inputs once for each ranker, a slice at a time. A new ranker goes on from where
 * the last one stood and wraps around, so that frequent rankers starve no part of the queue.
 */
record Rescoring(AvroStore<StoredInput> features, AvroStore<RescoreWalk> cursors) {
  private static final String KEY = "rescore";

  /** A new input waits for one slice each time that it passes the topology. */
  private static final int SLICE = 2_500;

  /** The identity of the ranker that the partition last walked with. */
  static Optional<String> lastRanker(PartitionStores stores) {
    return stores.cursors().find(KEY).map(walk -> walk.getCursor().getRanker());
  }

  /**
   * Hands over the next slice, unless the walk of the ranker with that identity is done. Returns
   * whether there was one.
   */
  boolean step(String identity, Consumer<StoredInput> rescore) {
    RescoreWalk walk = walkOf(identity);
    String from = walk.getCursor().getNext();
    if (from == null) {
      return false;
    }
    String next =
        features.scan(
            from,
            walk.getWrapped() ? walk.getStart() : null,
            SLICE,
            (id, stored) -> rescore.accept(stored));
    if (next == null && !walk.getWrapped() && !walk.getStart().isEmpty()) {
      walk.setWrapped(true);
      next = "";
    }
    walk.getCursor().setNext(next);
    cursors.put(KEY, walk);
    return true;
  }

  private RescoreWalk walkOf(String identity) {
    Optional<RescoreWalk> stored = cursors.find(KEY);
    String start = stored.map(walk -> walk.getCursor().getNext()).orElse("");
    return stored
        .filter(walk -> walk.getCursor().getRanker().equals(identity))
        .orElseGet(() -> new RescoreWalk(new RescoreCursor(identity, start), start, false));
  }
}
