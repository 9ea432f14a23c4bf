package dev.mutarank.engine.evaluate;

import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Scorer;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Labeled inputs in one method's order, and the measures of that order. A measure that needs a
 * mistake is NaN without one.
 *
 * @param inputs per place, the input's number, which is the same under every method
 * @param wrong per place, whether the model was wrong
 */
public record Ordering(int[] inputs, float[] scores, boolean[] wrong) {
  private static final int BINS = 10;

  /**
   * A tenth of the score's range: how many inputs it holds, their mean score, and the share that
   * are mistakes.
   */
  public record Bin(int count, double score, double mistakes) {}

  /** Sorts as a queue does. */
  public static Ordering of(List<Labeled> labeled, Scorer scorer) {
    float[] byInput = new float[labeled.size()];
    for (int i = 0; i < byInput.length; i++) {
      byInput[i] = (float) scorer.score(labeled.get(i).features());
    }
    int[] inputs = IntStream.range(0, byInput.length).toArray();
    IntArrays.quickSort(
        inputs,
        (a, b) ->
            Ranked.compare(
                byInput[a],
                labeled.get(a).features().id(),
                byInput[b],
                labeled.get(b).features().id()));
    Ordering ordering = new Ordering(inputs, new float[inputs.length], new boolean[inputs.length]);
    for (int place = 0; place < inputs.length; place++) {
      ordering.scores[place] = byInput[inputs[place]];
      ordering.wrong[place] = labeled.get(inputs[place]).wrong();
    }
    return ordering;
  }

  /**
   * The same order with input {@code i} taken {@code counts[i]} times; the counts sum to the size.
   */
  public Ordering resample(int[] counts) {
    Ordering drawn = new Ordering(new int[size()], new float[size()], new boolean[size()]);
    int filled = 0;
    for (int place = 0; place < size(); place++) {
      for (int copy = 0; copy < counts[inputs[place]]; copy++, filled++) {
        drawn.inputs[filled] = inputs[place];
        drawn.scores[filled] = scores[place];
        drawn.wrong[filled] = wrong[place];
      }
    }
    return drawn;
  }

  public int size() {
    return wrong.length;
  }

  public int mistakes() {
    return found(size());
  }

  /** The mistakes among the first {@code budget} inputs. */
  public int found(int budget) {
    int found = 0;
    for (int place = 0; place < Math.min(budget, size()); place++) {
      found += wrong[place] ? 1 : 0;
    }
    return found;
  }

  /** The average share of mistakes found, over all budgets: 0.5 for a random order. */
  public double apfd() {
    double places = 0;
    for (int place = 0; place < size(); place++) {
      places += wrong[place] ? place + 1 : 0;
    }
    return 1 - places / ((double) mistakes() * size()) + 0.5 / size();
  }

  /** The APFD of an order with all mistakes first. */
  public double ceiling() {
    return 1 - mistakes() / (2.0 * size());
  }

  /** The share of all mistakes in the first {@code percent} of the order. */
  public double pfd(int percent) {
    return (double) found(budget(percent)) / mistakes();
  }

  /** How many inputs make {@code percent} of the order, rounded up. */
  public int budget(int percent) {
    return (int) ((percent * (long) size() + 99) / 100);
  }

  /** The area under the mistakes-found curve up to {@code budget}, over that of the ideal order. */
  public double rauc(int budget) {
    int mistakes = mistakes();
    double area = 0;
    double ideal = 0;
    for (int place = 0, found = 0; place < Math.min(budget, size()); place++) {
      found += wrong[place] ? 1 : 0;
      area += found;
      ideal += Math.min(place + 1, mistakes);
    }
    return area / ideal;
  }

  /** The share of the first {@code budget} inputs that are mistakes. */
  public double precision(int budget) {
    return (double) found(budget) / Math.min(budget, size());
  }

  /** The chance that a mistake scores above a right answer; a tie counts half. */
  public double auroc() {
    double pairs = 0;
    int above = 0;
    for (int start = 0, end = 0; start < size(); start = end) {
      int tied = 0;
      for (; end < size() && Float.compare(scores[end], scores[start]) == 0; end++) {
        tied += wrong[end] ? 1 : 0;
      }
      pairs += (end - start - tied) * (above + tied / 2.0);
      above += tied;
    }
    return pairs / ((double) above * (size() - above));
  }

  /** How many labels it takes to find half the mistakes. */
  public double labelsToHalf() {
    int left = (mistakes() + 1) / 2;
    int place = 0;
    for (; left > 0; place++) {
      left -= wrong[place] ? 1 : 0;
    }
    return place == 0 ? Double.NaN : place;
  }

  /** The bins that hold any input, lowest score first. */
  public List<Bin> reliability() {
    int[] count = new int[BINS];
    double[] score = new double[BINS];
    double[] mistakes = new double[BINS];
    for (int place = 0; place < size(); place++) {
      int bin = Math.max(0, Math.min(BINS - 1, (int) (scores[place] * BINS)));
      count[bin]++;
      score[bin] += scores[place];
      mistakes[bin] += wrong[place] ? 1 : 0;
    }
    return IntStream.range(0, BINS)
        .filter(bin -> count[bin] > 0)
        .mapToObj(bin -> new Bin(count[bin], score[bin] / count[bin], mistakes[bin] / count[bin]))
        .toList();
  }

  /**
   * The expected calibration error: the mean gap between a bin's score and its share of mistakes.
   */
  public double calibrationError() {
    return reliability().stream()
            .mapToDouble(bin -> bin.count() * Math.abs(bin.score() - bin.mistakes()))
            .sum()
        / size();
  }
}
