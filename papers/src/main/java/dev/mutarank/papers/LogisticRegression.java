package dev.mutarank.papers;

import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Trees;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.SimpleValueChecker;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunctionGradient;
import org.apache.commons.math3.optim.nonlinear.scalar.gradient.NonLinearConjugateGradientOptimizer;

/**
 * Minimizes scikit-learn's default objective: the summed log loss plus half the squared weights.
 */
final class LogisticRegression {
  private static final int MOST_STEPS = 300;

  private final List<FeatureRow> rows;
  private final boolean[] targets;

  /** The intercept's place, after the weights. */
  private final int intercept;

  private LogisticRegression(Rows data) {
    rows = data.features().stream().map(FeatureRow::of).toList();
    targets = data.targets();
    intercept = data.width();
  }

  static BitModel fit(Rows rows) {
    LogisticRegression problem = new LogisticRegression(rows);
    double[] best =
        new NonLinearConjugateGradientOptimizer(
                NonLinearConjugateGradientOptimizer.Formula.POLAK_RIBIERE,
                new SimpleValueChecker(1e-9, 1e-9, MOST_STEPS),
                1e-3,
                1e-9,
                1e-4)
            .optimize(
                MaxEval.unlimited(),
                new ObjectiveFunction(problem::loss),
                new ObjectiveFunctionGradient(problem::gradient),
                GoalType.MINIMIZE,
                new InitialGuess(new double[rows.width() + 1]))
            .getPoint();
    return new BitModel(best[rows.width()], Arrays.copyOf(best, rows.width()), Trees.NONE, true);
  }

  private double loss(double[] point) {
    double loss = Arrays.stream(point, 0, intercept).map(weight -> weight * weight / 2).sum();
    for (int row = 0; row < targets.length; row++) {
      double against = (targets[row] ? -1 : 1) * logOdds(rows.get(row), point);
      loss += Math.max(0, against) + Math.log1p(Math.exp(-Math.abs(against)));
    }
    return loss;
  }

  private double[] gradient(double[] point) {
    double[] gradient = point.clone();
    gradient[intercept] = 0;
    for (int row = 0; row < targets.length; row++) {
      FeatureRow features = rows.get(row);
      double error = 1 / (1 + Math.exp(-logOdds(features, point))) - (targets[row] ? 1 : 0);
      gradient[intercept] += error;
      for (int i = 0; i < features.columns().length; i++) {
        gradient[features.columns()[i]] += error * features.values()[i];
      }
    }
    return gradient;
  }

  private double logOdds(FeatureRow features, double[] point) {
    double sum = point[intercept];
    for (int i = 0; i < features.columns().length; i++) {
      sum += point[features.columns()[i]] * features.values()[i];
    }
    return sum;
  }
}
