package dev.mutarank.engine.table;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.runtime.Scores;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;

/**
 * Fits one logistic regression per fold, on all the other folds. They share one ridge: it is
 * loosened for as long as the labels left out become likelier.
 */
final class LinearTraining {
  private static final double[] RIDGES = {64, 16, 4, 1, 0.25, 0.06};

  /** The constant is all but free, yet stays finite for a class without labels. */
  private static final double CONSTANT_RIDGE = 0.1;

  private static final int MOST_STEPS = 40;

  /** Weights keep six decimals, which halves a large bundle. */
  private static final double STORED_STEPS = 1e6;

  /** A linear model gains little from more rows. */
  private static final int MOST_ROWS = 20_000;

  private final LinearInputs inputs;
  private final List<List<Example>> byMember;

  private record Example(LinearInputs.Row row, int label, int fold) {}

  /** {@code all} has the same labels for each member, with the rows that it reads. */
  LinearTraining(LinearInputs inputs, List<List<TableRecipe.Example>> all, long seed) {
    this.inputs = inputs;
    IdentityHashMap<List<TableRecipe.Example>, List<Example>> encoded = new IdentityHashMap<>();
    byMember =
        all.stream()
            .map(own -> encoded.computeIfAbsent(own, key -> encode(inputs, own, seed)))
            .toList();
  }

  private static List<Example> encode(
      LinearInputs inputs, List<TableRecipe.Example> all, long seed) {
    return Seeds.sample(all, MOST_ROWS, Seeds.stream(seed, "linear")).stream()
        .map(one -> new Example(inputs.encode(one.row()), one.label(), one.fold()))
        .toList();
  }

  /** The weights of each member, of which number k never saw fold k. */
  List<double[]> members() {
    List<double[]> best = Collections.nCopies(byMember.size(), new double[inputs.weightCount()]);
    double lowestLoss = Double.POSITIVE_INFINITY;
    for (double ridge : RIDGES) {
      List<double[]> members = refit(best, ridge);
      double loss = leftOutLoss(members);
      if (loss >= lowestLoss) {
        break;
      }
      best = members;
      lowestLoss = loss;
    }
    return best.stream()
        .map(
            weights ->
                Arrays.stream(weights)
                    .map(weight -> Math.rint(weight * STORED_STEPS) / STORED_STEPS)
                    .toArray())
        .toList();
  }

  private List<double[]> refit(List<double[]> members, double ridge) {
    return Parallel.map(
        IntStream.range(0, members.size()).boxed().toList(),
        fold ->
            Lbfgs.minimise(
                weights -> penalisedLoss(weights, fold, ridge), members.get(fold), MOST_STEPS));
  }

  private double leftOutLoss(List<double[]> members) {
    List<Example> first = byMember.get(0);
    return IntStream.range(0, first.size())
        .mapToObj(i -> byMember.get(first.get(i).fold).get(i))
        .mapToDouble(
            one -> -Scores.logSoftmax(inputs.logits(one.row, members.get(one.fold)))[one.label])
        .sum();
  }

  private Lbfgs.Point penalisedLoss(double[] weights, int fold, double ridge) {
    double loss = 0;
    double[] gradient = new double[weights.length];
    for (int i = 0; i < weights.length; i++) {
      gradient[i] = weights[i] * (i < weights.length - inputs.classes() ? ridge : CONSTANT_RIDGE);
      loss += gradient[i] * weights[i] / 2;
    }
    for (Example example : byMember.get(fold)) {
      if (example.fold != fold) {
        loss += addGradient(example, weights, gradient);
      }
    }
    return new Lbfgs.Point(
        new ArrayRealVector(weights, false), loss, new ArrayRealVector(gradient, false));
  }

  /** Returns the example's loss. */
  private double addGradient(Example example, double[] weights, double[] gradient) {
    float[] logs = Scores.logSoftmax(inputs.logits(example.row, weights));
    double[] errors = new double[logs.length];
    for (int c = 0; c < errors.length; c++) {
      errors[c] = Math.exp(logs[c]) - (c == example.label ? 1 : 0);
    }
    for (int i = 0; i < example.row.places().length; i++) {
      int start = example.row.places()[i] * errors.length;
      for (int c = 0; c < errors.length; c++) {
        gradient[start + c] += example.row.values()[i] * errors[c];
      }
    }
    return -logs[example.label];
  }
}
