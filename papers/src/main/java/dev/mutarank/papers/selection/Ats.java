package dev.mutarank.papers.selection;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.select.Candidates;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Adaptive test selection (Gao et al., ICSE 2022): each input covers a short interval in each
 * triple of classes, and the one that covers most anew goes next.
 */
final class Ats {
  private static final int CELLS = 4_000;
  private static final double REACH = 0.005;

  /** With many classes, only triples among an input's likeliest few count. */
  private static final int MOST_CLASSES = 10;

  private final Map<List<Integer>, BitSet> covered = new HashMap<>();

  private record Interval(List<Integer> triple, int from, int to) {}

  private record Offer(int input, int gain) {}

  private Ats() {}

  /** A gain can only fall, so an offer is measured again only when it comes first. */
  static List<Integer> order(Candidates candidates, int budget) {
    if (candidates.layout().classes().size() < 3) {
      throw new BadInputException("ats needs three or more classes; choose another method");
    }
    Ats ats = new Ats();
    IntFunction<Offer> offer =
        input ->
            new Offer(
                input,
                intervals(candidates.features().get(input)).stream()
                    .mapToInt(ats::uncovered)
                    .sum());
    PriorityQueue<Offer> offers =
        new PriorityQueue<>(
            Comparator.comparing((Offer one) -> -one.gain()).thenComparing(Offer::input));
    IntStream.range(0, candidates.size()).mapToObj(offer).forEach(offers::add);
    List<Integer> order = new ArrayList<>();
    while (order.size() < budget) {
      Offer best = offers.remove();
      Offer now = offer.apply(best.input());
      if (now.equals(best)) {
        order.add(best.input());
        intervals(candidates.features().get(best.input()))
            .forEach(one -> ats.cells(one).set(one.from(), one.to()));
      } else {
        offers.add(now);
      }
    }
    return order;
  }

  /** The answer, then the others from the likeliest on. */
  static List<Integer> classesByProbability(Features features) {
    return IntStream.range(0, features.probabilities().length)
        .boxed()
        .sorted(
            Comparator.comparingDouble(
                c -> c == features.answer() ? -2 : -features.probabilities()[c]))
        .toList();
  }

  private static List<Interval> intervals(Features features) {
    List<Integer> rivals =
        classesByProbability(features).stream().limit(MOST_CLASSES).skip(1).sorted().toList();
    return rivals.stream()
        .flatMap(a -> rivals.stream().filter(b -> b > a).map(b -> interval(features, a, b)))
        .toList();
  }

  /**
   * The ray from the triangle's centre through the input meets the edge at the interval's middle.
   * The nearer the input is to the centre, the longer the interval.
   */
  private static Interval interval(Features features, int a, int b) {
    float[] p = features.probabilities();
    double total = Math.max(Float.MIN_NORMAL, p[features.answer()] + p[a] + p[b]);
    double stretch = 1 / Math.max(1e-3, 1 - 3 * Math.min(p[a], p[b]) / total);
    double middle = 0.5 + stretch * (p[b] - p[a]) / total;
    double reach = REACH * Math.log1p(stretch);
    IntUnaryOperator cell =
        sign -> (int) Math.round(CELLS * Math.max(0, Math.min(1, middle + sign * reach)));
    return new Interval(List.of(features.answer(), a, b), cell.applyAsInt(-1), cell.applyAsInt(1));
  }

  private int uncovered(Interval interval) {
    return interval.to()
        - interval.from()
        - cells(interval).get(interval.from(), interval.to()).cardinality();
  }

  private BitSet cells(Interval interval) {
    return covered.computeIfAbsent(interval.triple(), triple -> new BitSet(CELLS));
  }
}
