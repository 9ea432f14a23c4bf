package dev.mutarank.engine;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Derives independent random streams from one seed, the same on every machine. */
public final class Seeds {
  private Seeds() {}

  /** The stream for one purpose, such as a mutant group or an input id. */
  public static SplittableRandom stream(long seed, String purpose) {
    long state = new SplittableRandom(seed).nextLong();
    for (int i = 0; i < purpose.length(); i++) {
      state = it.unimi.dsi.fastutil.HashCommon.murmurHash3(state ^ purpose.charAt(i));
    }
    return new SplittableRandom(state);
  }

  /** The numbers from 0 to {@code count - 1} in random order. */
  public static int[] permutation(int count, SplittableRandom random) {
    return IntArrays.shuffle(IntStream.range(0, count).toArray(), new Random(random.nextLong()));
  }

  /** Up to {@code size} of the items, each at most once, in random order. */
  public static <T> List<T> sample(List<T> items, int size, SplittableRandom random) {
    return Arrays.stream(permutation(items.size(), random))
        .limit(size)
        .mapToObj(items::get)
        .toList();
  }
}
