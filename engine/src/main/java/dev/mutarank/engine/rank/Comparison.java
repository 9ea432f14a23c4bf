package dev.mutarank.engine.rank;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How the model and the mutants compare on labeled inputs. The mutants never saw those labels, but
 * the model may have trained on them. So the comparison can prove that the mutants add something,
 * while a win for the model may be mere memory.
 *
 * @param sharpness the factor on the model's log-probabilities that makes them as sure as it is
 *     right
 * @param mutantWeight the mutants' weight in the sum of both that fits the labels best
 * @param modelWeight the rescaled model's weight in that sum
 * @param modelsLead the part of the mutants' log loss that the model avoids
 * @param certain the share of the inputs of which the model has no doubt at all, and which its
 *     confidence therefore cannot order
 * @param coarse whether the model often rules a class out, as trees and nearest neighbours do
 */
record Comparison(
    double sharpness,
    double mutantWeight,
    double modelWeight,
    double modelsLead,
    double certain,
    boolean coarse) {
  private static final double RIDGE = 8;
  private static final double RULED_OUT = 1e-25;
  private static final double OFTEN = 0.05;
  private static final double CLEAR_LEAD = 0.05;
  private static final double NEGLIGIBLE_SHARE = 0.05;

  /** Below this, the mutants' weight is too far under zero for chance. */
  private static final double OVERFITTED = -0.35;

  /** Above this weight, the model is right on these labels far more often than it expects. */
  private static final double TOO_GOOD = 2;

  /** There is at least one row, and the model has answered each. */
  static Comparison of(
      List<PoolFit.Row> rows, double sharpness, Function<Evidence, double[]> mutantLogits) {
    List<Evidence> inputs = rows.stream().map(PoolFit.Row::evidence).toList();
    List<double[][]> both =
        inputs.stream()
            .map(
                input ->
                    new double[][] {
                      mutantLogits.apply(input), SoftmaxFit.scaled(input.model(), sharpness)
                    })
            .toList();
    SoftmaxFit fit = new SoftmaxFit(both, PoolFit.targets(rows), new double[] {0, 1}, RIDGE);
    double[] weights = fit.solve();
    return new Comparison(
        sharpness,
        weights[0],
        weights[1],
        1 - fit.logLoss(new double[] {0, 1}) / fit.logLoss(new double[] {1, 0}),
        shareOf(inputs, p -> ruledOut(p) == p.length - 1),
        shareOf(inputs, p -> ruledOut(p) > 0) > OFTEN);
  }

  /** The mutants' part of the two weights, from 0 to 1. */
  double provenShare() {
    return mutantWeight <= 0 ? 0 : mutantWeight / (mutantWeight + Math.max(0, modelWeight));
  }

  boolean provesNothing() {
    return provenShare() < NEGLIGIBLE_SHARE;
  }

  /**
   * How far the mutants' weight is under zero. It pays to bet against them only where the model has
   * learned the noise in these very labels.
   */
  double memory() {
    return Math.max(0, -mutantWeight);
  }

  boolean showsMemory() {
    return mutantWeight < OVERFITTED;
  }

  /** Whether the model is ahead in a way that memory does not explain. */
  boolean showsSoundLead() {
    return modelsLead > CLEAR_LEAD && !showsMemory() && modelWeight < TOO_GOOD && !coarse;
  }

  private static long ruledOut(double[] probabilities) {
    return Arrays.stream(probabilities).filter(probability -> probability < RULED_OUT).count();
  }

  private static double shareOf(List<Evidence> inputs, Predicate<double[]> probabilities) {
    return (double) inputs.stream().map(Evidence::probabilities).filter(probabilities).count()
        / inputs.size();
  }
}
