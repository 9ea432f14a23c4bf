package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Signature;
import dev.mutarank.streams.queue.ScoreBoard;
import java.util.List;
import java.util.Optional;

/**
 * What one partition keeps in memory of its pending inputs, to choose which leaves a full queue.
 */
final class Standings {
  private final ScoreBoard<Standing> board = ScoreBoard.lowestFirst(Standing::id, Standing::worth);
  private final it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap copies =
      new it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap();

  /**
   * One pending input.
   *
   * @param worth what orders the queue; infinite for an audit item
   */
  record Standing(String id, float worth, long signature, long graphOffset, long revision) {
    boolean isExempt() {
      return Float.isInfinite(worth);
    }
  }

  void put(Standing standing) {
    Standing old = board.find(standing.id()).orElse(null);
    // The old id is the map's key, and a second copy would only take memory.
    board.put(
        old == null
            ? standing
            : new Standing(
                old.id,
                standing.worth,
                standing.signature,
                standing.graphOffset,
                standing.revision));
    if (old == null) {
      count(standing, 1);
    } else if (old.signature != standing.signature || old.isExempt() != standing.isExempt()) {
      count(old, -1);
      count(standing, 1);
    }
  }

  void remove(String id) {
    board.find(id).ifPresent(old -> count(old, -1));
    board.remove(id);
  }

  Optional<Standing> find(String id) {
    return board.find(id);
  }

  List<String> ids() {
    return board.ids();
  }

  /**
   * Who must leave if there are more than {@code limit}. A new duplicate pushes nothing else out.
   */
  Optional<String> surplus(int limit, String newest) {
    return board.size() <= limit
        ? Optional.empty()
        : board
            .find(newest)
            .filter(standing -> !standing.isExempt() && copies.get(standing.signature()) > 1)
            .or(() -> board.stream().findFirst().filter(standing -> !standing.isExempt()))
            .map(Standing::id);
  }

  private void count(Standing standing, int change) {
    long signature = standing.signature();
    if (signature != Signature.NONE
        && !standing.isExempt()
        && copies.addTo(signature, change) + change == 0) {
      copies.remove(signature);
    }
  }
}
