package dev.mutarank.streams.queue;

import dev.mutarank.engine.rank.Ranked;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Items by id, kept in queue order. Not thread-safe. */
public final class ScoreBoard<T> {
  private final Map<String, T> byId = new HashMap<>();
  private final NavigableSet<T> ordered;
  private final Function<T, String> id;

  public ScoreBoard(Function<T, String> id, ToDoubleFunction<T> score) {
    this.id = id;
    this.ordered =
        new TreeSet<>(
            (a, b) ->
                Ranked.compare(
                    (float) score.applyAsDouble(a),
                    id.apply(a),
                    (float) score.applyAsDouble(b),
                    id.apply(b)));
  }

  /** Adds the item, or replaces the one with its id. */
  public void put(T item) {
    T old = byId.put(id.apply(item), item);
    if (old != null) {
      ordered.remove(old);
    }
    ordered.add(item);
  }

  public void remove(String itemId) {
    T old = byId.remove(itemId);
    if (old != null) {
      ordered.remove(old);
    }
  }

  public Optional<T> find(String itemId) {
    return Optional.ofNullable(byId.get(itemId));
  }

  /** A copy of the ids, in no order. */
  public List<String> ids() {
    return new ArrayList<>(byId.keySet());
  }

  public boolean contains(String itemId) {
    return byId.containsKey(itemId);
  }

  public int size() {
    return byId.size();
  }

  /** The items, likeliest mistake first. */
  public Stream<T> stream() {
    return ordered.stream();
  }

  public T last() {
    return ordered.last();
  }
}
