package dev.mutarank.engine.text;

import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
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
    IntArrayList places = new IntArrayList();
    for (int place = 0; place < WIDTH; place++) {
      if (dense[place] != 0) {
        places.add(place);
      }
    }
    return new Words(
        places.toIntArray(),
        Vectors.unit(Tensor.vector(places.size(), i -> dense[places.getInt(i)]).data()));
  }

  /**
   * What {@link Stack#load} gives for {@link #dense} on a stack of one layer, at the cost of the
   * few places that are not zero.
   */
  float[] logProbabilities(Stack linear) {
    float[] matrix = Layers.get(linear.weights(), "dense0.weight").data();
    float[] logs = Layers.get(linear.weights(), "dense0.bias").data().clone();
    int classes = logs.length / linear.members();
    for (int first = 0; first < logs.length; first += classes) {
      for (int i = 0; i < places.length; i++) {
        int row = first * WIDTH + places[i] * classes;
        for (int c = 0; c < classes; c++) {
          logs[first + c] += weights[i] * matrix[row + c];
        }
      }
      normalize(logs, first, first + classes);
    }
    return logs;
  }

  private static void normalize(float[] logits, int from, int to) {
    double top = IntStream.range(from, to).mapToDouble(i -> logits[i]).max().orElseThrow();
    double total = IntStream.range(from, to).mapToDouble(i -> Math.exp(logits[i] - top)).sum();
    float logTotal = (float) (top + Math.log(total));
    for (int i = from; i < to; i++) {
      logits[i] -= logTotal;
    }
  }

  float[] dense() {
    float[] dense = new float[WIDTH];
    for (int i = 0; i < places.length; i++) {
      dense[places[i]] = weights[i];
    }
    return dense;
  }
}
