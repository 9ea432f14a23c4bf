package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Signature;
import dev.mutarank.streams.queue.ScoreBoard;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.List;
import java.util.Optional;

/**
 * What one partition keeps in memory of its pending inputs, to choose which leaves a full queue.
 */
final class PendingIndex {
  private final ScoreBoard<PendingInput> board =
      ScoreBoard.lowestFirst(PendingInput::id, PendingInput::worth);
  private final Long2IntOpenHashMap copies = new Long2IntOpenHashMap();

  /**
   * One pending input.
   *
   * @param worth what orders the queue; infinite for an audit item
   */
  record PendingInput(String id, float worth, long signature, long graphOffset, long revision) {
    boolean isAudit() {
      return Float.isInfinite(worth);
    }
  }

  void put(PendingInput input) {
    PendingInput old = board.find(input.id()).orElse(null);
    // The old id is the map's key, and a second copy would only take memory.
    board.put(
        old == null
            ? input
            : new PendingInput(
                old.id, input.worth, input.signature, input.graphOffset, input.revision));
    if (old == null) {
      count(input, 1);
    } else if (old.signature != input.signature || old.isAudit() != input.isAudit()) {
      count(old, -1);
      count(input, 1);
    }
  }

  void remove(String id) {
    board.find(id).ifPresent(old -> count(old, -1));
    board.remove(id);
  }

  Optional<PendingInput> find(String id) {
    return board.find(id);
  }

  List<String> ids() {
    return board.ids();
  }

  /**
   * Picks the input to evict if there are more than {@code limit}: the newest if it is a duplicate,
   * and otherwise the lowest score. Audit items are never evicted.
   */
  Optional<String> nextToEvict(int limit, String newest) {
    return board.size() <= limit
        ? Optional.empty()
        : board
            .find(newest)
            .filter(input -> !input.isAudit() && copies.get(input.signature()) > 1)
            .or(() -> board.stream().findFirst().filter(input -> !input.isAudit()))
            .map(PendingInput::id);
  }

  private void count(PendingInput input, int change) {
    long signature = input.signature();
    if (signature != Signature.NONE
        && !input.isAudit()
        && copies.addTo(signature, change) + change == 0) {
      copies.remove(signature);
    }
  }
}
