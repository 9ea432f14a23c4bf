package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Regression;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Gives a label a mean and a spread on the normal scale. The chance of a mistake is the share of
 * the standardized residuals that would put it outside the tolerance.
 *
 * @param weights of a constant and of each sort of mutant
 * @param modelShare the model's part of the mean
 * @param fair whether that share was fitted on labels that the model never saw
 * @param spreadWeights for the logarithm of the spread
 * @param residuals evenly spaced quantiles
 */
record NumberPool(
    Regression task,
    NormalScale scale,
    double[] weights,
    double modelShare,
    boolean fair,
    double[] spreadWeights,
    double[] residuals)
    implements TargetPool {
  /** Each residual stands for a bump of this width, in units of the middle half's range. */
  private static final double SMOOTHING = 0.1;

  private static final double LEAST_VARIANCE = 1e-3;

  /** No label's score is further out, so no answer pulls the mean further. */
  private static final double FURTHEST = 5;

  @Override
  public double doubt(Answer answer) {
    return 0.5;
  }

  @Override
  public Opinion opinion(double[][][] guesses, Answer answer) {
    double said = Double.parseDouble(answer.text());
    double lowest = scale.before(task.tolerance().lowest(said));
    double highest = scale.after(task.tolerance().highest(said));
    double[] means = Stream.of(guesses).mapToDouble(fold -> mean(fold, answer)).toArray();
    double[] spreads = Stream.of(guesses).mapToDouble(this::spread).toArray();
    double[] chances = new double[guesses.length];
    Arrays.setAll(
        chances,
        fold ->
            shareBeyond(
                (lowest - means[fold]) / spreads[fold], (highest - means[fold]) / spreads[fold]));
    IntToDoubleFunction atTenth =
        tenth ->
            scale.label(
                StatUtils.mean(means)
                    + StatUtils.mean(spreads) * residuals[residuals.length * tenth / 10]);
    return new Opinion(
        chances,
        Regression.features(
            answer, atTenth.applyAsDouble(5), atTenth.applyAsDouble(1), atTenth.applyAsDouble(9)));
  }

  static double[] signals(double[][] guesses) {
    return DoubleStream.concat(
            DoubleStream.of(1), Stream.of(guesses).mapToDouble(guess -> guess[0]))
        .toArray();
  }

  double mutantsMean(double[][] guesses) {
    return Glm.sum(weights, signals(guesses));
  }

  double scoreOf(Answer answer) {
    return Math.max(-FURTHEST, Math.min(FURTHEST, scale.score(Double.parseDouble(answer.text()))));
  }

  /** A model of unproved worth moves the mean only within what the mutants think likely. */
  private double mean(double[][] guesses, Answer answer) {
    double own = mutantsMean(guesses);
    double room = fair ? Double.POSITIVE_INFINITY : middleHalf() * spread(guesses);
    return own + Math.max(-room, Math.min(room, modelShare * (scoreOf(answer) - own)));
  }

  /** A constant, how widely the mutants spread their bets over the grades, and the mean. */
  double[] spreadSignals(double[][] guesses) {
    double variance =
        Stream.of(guesses)
            .limit((long) guesses.length - Guessers.OWN_SORTS)
            .mapToDouble(guess -> guess[1] - guess[0] * guess[0])
            .average()
            .orElse(1);
    return new double[] {1, Math.log(Math.max(LEAST_VARIANCE, variance)) / 2, mutantsMean(guesses)};
  }

  double spread(double[][] guesses) {
    return Math.exp(Glm.sum(spreadWeights, spreadSignals(guesses)));
  }

  private double middleHalf() {
    return Math.max(
        SMOOTHING, residuals[3 * residuals.length / 4] - residuals[residuals.length / 4]);
  }

  private double shareBeyond(double low, double high) {
    double width = SMOOTHING * middleHalf();
    double sum = 0;
    for (double residual : residuals) {
      sum += Glm.probability((low - residual) / width) + Glm.probability((residual - high) / width);
    }
    return sum / residuals.length;
  }
}
