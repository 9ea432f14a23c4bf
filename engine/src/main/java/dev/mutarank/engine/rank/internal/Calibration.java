package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.rank.Features;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealVector;

/**
 * Turns the first ranker's score and the live mutants' opinion into one probability, by logistic
 * regression on log-odds.
 *
 * <p>Labels come from the head of the queue, where mistakes are common, so a fit of the mistake
 * rate itself would raise every score. The main signal is therefore a surprise: how much more often
 * similar labeled inputs were mistakes than the first ranker expected of those very inputs. It is
 * near zero wherever that ranker was right, however the labels were chosen.
 *
 * @param weights one per {@link Signal}
 */
record Calibration(double[] weights) {
  private static final int STEPS = 15;
  private static final double SUREST = 1e-4;

  /** A share of a few labels in a leaf is never taken as certain. */
  private static final double SMOOTHING = 0.05;

  /** Keeps Newton's steps short where scores are extreme. */
  private static final double LEAST_CURVATURE = 0.05;

  /** Each has the weight that it starts from, and a ridge that holds it there. */
  enum Signal {
    FIRST_RANKER(1, 300),
    LEVEL(0, 100),
    CONFIDENCE_LESS_FIRST(0, 100),
    SURPRISE(0.6, 10),
    EXPECTED_LESS_FIRST(0, 100),
    LABELS_NEARBY(1.2, 3);

    private final double prior;
    private final double ridge;

    Signal(double prior, double ridge) {
      this.prior = prior;
      this.ridge = ridge;
    }
  }

  /** One label's signals, and whether the model was wrong on it. */
  record Row(double[] signals, boolean wrong, double weight) {}

  /** In the order of {@link Signal}. {@code first} is the first ranker's score. */
  static double[] signals(double first, Features input, LiveMutants.Opinion opinion) {
    double own = logOdds(first, SUREST);
    double expected = logOdds(opinion.expected(), SMOOTHING);
    return new double[] {
      own,
      1,
      logOdds(input.doubt(), SUREST) - own,
      logOdds(opinion.found(), SMOOTHING) - expected,
      expected - logOdds(first, SMOOTHING),
      opinion.against()
    };
  }

  static Calibration fit(List<Row> rows) {
    Calibration fitted =
        new Calibration(
            Arrays.stream(Signal.values()).mapToDouble(signal -> signal.prior).toArray());
    for (int step = 0; step < STEPS; step++) {
      fitted = fitted.newtonStep(rows);
    }
    return fitted;
  }

  double score(double[] signals) {
    double sum = 0;
    for (int i = 0; i < weights.length; i++) {
      sum += weights[i] * signals[i];
    }
    return 1 / (1 + Math.exp(-sum));
  }

  boolean isSound() {
    return weights.length == Signal.values().length
        && Arrays.stream(weights).allMatch(Double::isFinite);
  }

  private Calibration newtonStep(List<Row> rows) {
    int size = weights.length;
    double[] gradient = new double[size];
    double[][] hessian = new double[size][size];
    Signal[] signals = Signal.values();
    for (int a = 0; a < size; a++) {
      gradient[a] = signals[a].ridge * (weights[a] - signals[a].prior);
      hessian[a][a] = signals[a].ridge;
    }
    for (Row row : rows) {
      double score = score(row.signals);
      double curvature = Math.max(LEAST_CURVATURE, score * (1 - score));
      for (int a = 0; a < size; a++) {
        gradient[a] += row.weight * (score - (row.wrong ? 1 : 0)) * row.signals[a];
        for (int b = 0; b < size; b++) {
          hessian[a][b] += row.weight * curvature * row.signals[a] * row.signals[b];
        }
      }
    }
    RealVector step =
        new LUDecomposition(new Array2DRowRealMatrix(hessian))
            .getSolver()
            .solve(new ArrayRealVector(gradient));
    return new Calibration(new ArrayRealVector(weights).subtract(step).toArray());
  }

  private static double logOdds(double share, double floor) {
    return Math.log((Math.max(0, share) + floor) / (Math.max(0, 1 - share) + floor));
  }
}
