package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.task.internal.Regression;
import dev.mutarank.schemas.avro.internal.Lesson;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A number's targets are its normal score and the square of that, which gives a spread. */
record NumberTargets(Regression task, NormalScale scale) implements Targets {
  private static final double RIDGE = 5;
  private static final int QUANTILES = 100;

  /** Added to each error before its logarithm, so that exact hits do not decide the spread. */
  private static final double NEGLIGIBLE = 0.02;

  @Override
  public double[] of(String label) {
    return new double[] {score(label), Math.pow(score(label), 2)};
  }

  @Override
  public double[] place(String label) {
    return new double[] {score(label)};
  }

  @Override
  public int mostGrades() {
    return 12;
  }

  /** Without a fair trial, the mutants' own errors give the spread. */
  @Override
  public TargetPool pool(List<Lesson> lessons, Trial trial) {
    Glm means = new Glm();
    lessons.forEach(one -> means.add(NumberPool.signals(one.guesses()), score(one.label())));
    double[] weights = means.linear(Glm.average(lessons.get(0).guesses().length), RIDGE);
    NumberPool mutants =
        new NumberPool(task, scale, weights, 0, trial.fair(), new double[0], new double[0]);
    ToDoubleFunction<Lesson> ours = one -> score(one.label()) - mutants.mutantsMean(one.guesses());
    ToDoubleFunction<Lesson> theirs =
        one -> score(one.label()) - mutants.scoreOf(one.answer().orElseThrow());

    Glm blend = new Glm();
    trial
        .lessons()
        .forEach(
            one ->
                blend.add(
                    new double[] {ours.applyAsDouble(one) - theirs.applyAsDouble(one)},
                    ours.applyAsDouble(one)));
    double share = trial.share(blend.linear(new double[] {0.5}, 1)[0]);
    return !trial.fair()
        ? withSpread(mutants, share, lessons, ours)
        : withSpread(
            mutants,
            share,
            trial.lessons(),
            one -> (1 - share) * ours.applyAsDouble(one) + share * theirs.applyAsDouble(one));
  }

  private NumberPool withSpread(
      NumberPool mutants, double share, List<Lesson> lessons, ToDoubleFunction<Lesson> error) {
    Glm spreads = new Glm();
    lessons.forEach(
        one ->
            spreads.add(
                mutants.spreadSignals(one.guesses()),
                Math.log(Math.abs(error.applyAsDouble(one)) + NEGLIGIBLE)));
    double[] spreadWeights = spreads.linear(new double[] {0, 1, 0}, RIDGE);
    NumberPool spread =
        new NumberPool(
            task, scale, mutants.weights(), share, mutants.fair(), spreadWeights, new double[0]);
    double[] residuals =
        lessons.stream()
            .mapToDouble(one -> error.applyAsDouble(one) / spread.spread(one.guesses()))
            .sorted()
            .toArray();
    double[] quantiles = new double[QUANTILES];
    Arrays.setAll(quantiles, i -> residuals[(int) ((i + 0.5) * residuals.length / QUANTILES)]);
    return new NumberPool(
        task, scale, mutants.weights(), share, mutants.fair(), spreadWeights, quantiles);
  }

  private double score(String label) {
    return scale.score(Double.parseDouble(label));
  }
}
