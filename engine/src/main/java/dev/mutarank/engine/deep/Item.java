package dev.mutarank.engine.deep;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decoded input. Several groups need its reading, which is made once.
 *
 * @param <T> the medium's input
 */
public final class Item<T> {
  private final T input;
  private final long signature;
  private Medium.@Nullable Reading reading;

  Item(T input, long signature, Medium.@Nullable Reading reading) {
    this.input = input;
    this.signature = signature;
    this.reading = reading;
  }

  public static <T> List<T> inputs(List<Item<T>> items) {
    return items.stream().map(item -> item.input).toList();
  }

  static <T> List<Medium.Reading> readings(Medium<T> medium, List<Item<T>> items) {
    List<Item<T>> unread = items.stream().filter(item -> item.reading == null).toList();
    if (!unread.isEmpty()) {
      Iterator<Medium.Reading> readings = medium.read(inputs(unread)).iterator();
      unread.forEach(item -> item.reading = readings.next());
    }
    return items.stream().map(item -> requireNonNull(item.reading)).toList();
  }

  T input() {
    return input;
  }

  long signature() {
    return signature;
  }
}
