package dev.mutarank.engine.select;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

/**
 * Sampling for accuracy. The inputs are lined up by score and cut into one stratum per label, which
 * is short where the outcome is in doubt. One random input stands for each, so the estimate is
 * unbiased however poor the scores are.
 */
public final class Strata {
  /** Added to each input's standard deviation, in case a score is wrongly sure. */
  private static final double FLOOR = 0.1;

  private static final double Z = 1.96;

  private Strata() {}

  /** An estimate of accuracy, with its 95% interval. */
  public record Accuracy(double value, double low, double high) {}

  static List<Pick> pick(Candidates candidates, int budget, SplittableRandom random) {
    List<Integer> order = candidates.by(i -> candidates.scores()[i]);
    double[] doubt =
        order.stream()
            .mapToDouble(i -> candidates.scores()[i])
            .map(score -> FLOOR + Math.sqrt(score * (1 - score)))
            .toArray();
    double left = Arrays.stream(doubt).sum();
    List<Pick> picks = new ArrayList<>();
    for (int start = 0, end = 0; picks.size() < budget; start = end) {
      int toCome = budget - picks.size() - 1;
      double target = left * toCome / (toCome + 1);
      do {
        left -= doubt[end++];
      } while (end < order.size() - toCome && (toCome == 0 || left - doubt[end] / 2 > target));
      picks.add(
          new Pick(order.get(random.nextInt(start, end)), (double) (end - start) / order.size()));
    }
    return picks;
  }

  /**
   * Neighbouring strata are alike, so their differences give the variance. The interval is Wilson's
   * at the sample size that this variance is worth, and never narrower than the weights allow,
   * since a few labels cannot show that the scores are sound.
   */
  public static Accuracy estimate(List<Pick> picks, IntPredicate right) {
    double total = picks.stream().mapToDouble(Pick::weight).sum();
    double value =
        Math.min(
            1,
            picks.stream().filter(pick -> right.test(pick.input())).mapToDouble(Pick::weight).sum()
                / total);
    double variance = 0;
    for (int i = 1; i < picks.size(); i++) {
      double weight = Math.max(picks.get(i).weight(), picks.get(i - 1).weight()) / total;
      variance +=
          right.test(picks.get(i).input()) == right.test(picks.get(i - 1).input())
              ? 0
              : weight * weight / 2;
    }
    double worth =
        total * total / picks.stream().mapToDouble(pick -> pick.weight() * pick.weight()).sum();
    double size = variance == 0 ? worth : Math.min(worth, value * (1 - value) / variance);
    double centre = (value + Z * Z / (2 * size)) / (1 + Z * Z / size);
    double reach =
        Z * Math.sqrt(value * (1 - value) / size + Z * Z / (4 * size * size)) / (1 + Z * Z / size);
    return new Accuracy(value, Math.max(0, centre - reach), Math.min(1, centre + reach));
  }
}
