package dev.mutarank.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Splits work whose memory grows with the number of inputs. */
public final class Batches {
  private Batches() {}

  public static <T> List<List<T>> of(List<T> items, int size) {
    return IntStream.iterate(0, start -> start < items.size(), start -> start + size)
        .mapToObj(start -> items.subList(start, Math.min(items.size(), start + size)))
        .toList();
  }

  /** The results of {@code work} on {@code size} items at a time, in order. */
  public static <T, R> List<R> map(List<T> items, int size, Function<List<T>, List<R>> work) {
    List<R> results = new ArrayList<>(items.size());
    of(items, size).forEach(batch -> results.addAll(work.apply(batch)));
    return results;
  }
}
