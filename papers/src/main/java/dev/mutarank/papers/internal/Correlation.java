package dev.mutarank.papers.internal;

import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.runtime.Scores;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;

/**
 * How a method's scores go with the model's being wrong, from -1 to 1. Both are NaN where all
 * scores or all outcomes are equal.
 *
 * @param pointBiserial Pearson's correlation of the score with a 1 for a mistake and 0 otherwise
 * @param spearman the same for the scores' ranks, where equal scores share their mean rank
 */
public record Correlation(double pointBiserial, double spearman) {
  public static Correlation of(Ordering order) {
    if (order.size() < 2) {
      return new Correlation(Double.NaN, Double.NaN);
    }
    double[] scores = Scores.doubles(order.scores());
    double[] wrong =
        IntStream.range(0, order.size()).mapToDouble(i -> order.wrong()[i] ? 1 : 0).toArray();
    return new Correlation(
        new PearsonsCorrelation().correlation(scores, wrong),
        new SpearmansCorrelation().correlation(scores, wrong));
  }
}
