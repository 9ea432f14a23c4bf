package dev.mutarank.engine.text;

import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Which words and pairs of words a text has, hashed to a fixed width. They keep the rare telling
 * word that an average of embeddings loses.
 */
record Words(int[] places, float[] weights) {
  static final int WIDTH = 1 << 14;

  /** Scripts without spaces count each character as a word. */
  private static final Pattern WORD =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]|[\\p{L}\\p{M}\\p{N}&&[^\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]]+|\\S");

  private static final float PAIR_WEIGHT = 0.5f;

  static Words of(String text) {
    Int2DoubleOpenHashMap counts = new Int2DoubleOpenHashMap();
    IntOpenHashSet pairs = new IntOpenHashSet();
    int before = 0;
    for (Matcher word = WORD.matcher(text.toLowerCase(Locale.ROOT)); word.find(); ) {
      int hash = word.group().hashCode();
      counts.addTo(hash, 1);
      pairs.add(it.unimi.dsi.fastutil.HashCommon.murmurHash3(before) ^ hash);
      before = hash;
    }
    float[] dense = new float[WIDTH];
    counts
        .int2DoubleEntrySet()
        .forEach(
            one ->
                Vectors.addAt(dense, one.getIntKey(), 1 + (float) Math.log(one.getDoubleValue())));
    pairs.intStream().forEach(pair -> Vectors.addAt(dense, pair, PAIR_WEIGHT));
    float[] unit = Vectors.unit(dense);
    int[] places = IntStream.range(0, WIDTH).filter(place -> unit[place] != 0).toArray();
    return new Words(places, Tensor.vector(places.length, i -> unit[places[i]]).data());
  }

  float[] dense() {
    float[] dense = new float[WIDTH];
    for (int i = 0; i < places.length; i++) {
      dense[places[i]] = weights[i];
    }
    return dense;
  }
}
