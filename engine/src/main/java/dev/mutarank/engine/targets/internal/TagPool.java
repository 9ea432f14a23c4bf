package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.MultiLabel;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One pool per tag, in log-odds. Tags count as independent.
 *
 * @param weights by tag: of a constant and of each sort of mutant
 * @param blend the weights of the mutants' pool and of the model
 */
record TagPool(MultiLabel task, double[][] weights, double[] blend) implements TargetPool {
  /** No mutant's guess counts as surer than this. */
  private static final double SUREST_GUESS = 0.005;

  private static final double SUREST_MODEL = 1e-4;

  /** A tag that was logged without a probability counts as fairly sure. */
  private static final double BARE_DOUBT = 0.15;

  @Override
  public double doubt(Answer answer) {
    double[] given = task.indicators(answer.text());
    return answer.probabilities().length == 0
        ? 0.5
        : any(
            IntStream.range(0, given.length)
                .mapToDouble(tag -> Math.abs(given[tag] - answer.probabilities()[tag]))
                .toArray());
  }

  @Override
  public Opinion opinion(double[][][] guesses, Answer answer) {
    double[] given = task.indicators(answer.text());
    double[] model = modelLogOdds(answer);
    double[] chances = new double[guesses.length];
    double[] byTag = new double[given.length];
    for (int fold = 0; fold < guesses.length; fold++) {
      double[] wrong = new double[given.length];
      for (int tag = 0; tag < given.length; tag++) {
        wrong[tag] =
            Math.abs(
                given[tag]
                    - Glm.probability(
                        Glm.sum(
                            blend, new double[] {mutantsLogOdds(guesses[fold], tag), model[tag]})));
        byTag[tag] += wrong[tag] / guesses.length;
      }
      chances[fold] = any(wrong);
    }
    return new Opinion(chances, task.features(answer, byTag));
  }

  static double[] signals(double[][] guesses, int tag) {
    double[] signals = new double[guesses.length + 1];
    Arrays.setAll(signals, i -> i == 0 ? 1 : logOdds(guesses[i - 1][tag], SUREST_GUESS));
    return signals;
  }

  double mutantsLogOdds(double[][] guesses, int tag) {
    return Glm.sum(weights[tag], signals(guesses, tag));
  }

  double[] modelLogOdds(Answer answer) {
    double[] given = task.indicators(answer.text());
    float[] stated = answer.probabilities();
    return IntStream.range(0, given.length)
        .mapToDouble(
            tag ->
                stated.length == 0
                    ? logOdds(given[tag], BARE_DOUBT)
                    : logOdds(stated[tag], SUREST_MODEL))
        .toArray();
  }

  private static double logOdds(double probability, double floor) {
    double kept = Math.max(floor, Math.min(1 - floor, probability));
    return Math.log(kept / (1 - kept));
  }

  private static double any(double[] chances) {
    return -Math.expm1(Arrays.stream(chances).map(chance -> Math.log1p(-chance)).sum());
  }
}
