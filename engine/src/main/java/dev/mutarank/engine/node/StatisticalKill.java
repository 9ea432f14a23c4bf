package dev.mutarank.engine.node;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.kind.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * DeepCrime's kill. The model and each mutant are trained {@code runs} times, and a node kills a
 * mutant when the two sets of runs differ in how often they give the model's answer: by Student's
 * t-test at p &lt; 0.05, and by a Cohen's d of at least {@code effectSize}.
 *
 * @param modelEpochs how long the model was trained; with 0, as long as the longest mutant
 */
public record StatisticalKill(
    int runs, double effectSize, @JsonInclude(JsonInclude.Include.NON_DEFAULT) int modelEpochs) {
  /** The stack that holds the model's own runs. */
  static final String ORIGINAL = "original";

  private static final double SIGNIFICANCE = 0.05;

  public StatisticalKill {
    if (runs < 4 || runs > 1000 || !(effectSize >= 0) || Double.isInfinite(effectSize)) {
      throw new BadInputException(
          "--kill-runs must be from 4 to 1000, and --kill-effect a number of at least 0");
    }
  }

  public StatisticalKill(int runs, double effectSize) {
    this(runs, effectSize, 0);
  }

  /**
   * The plan with every model mutant trained {@code runs} times, after as many runs of the model.
   */
  MutantPlan repeat(MutantPlan plan, Architecture model) {
    if (plan.stacks().isEmpty() || plan.stacks().stream().anyMatch(MutantPlan.Stack::crossFitted)) {
      throw new BadInputException(
          "--kill statistical does not apply to cross-fitted mutants; add --recipe paper");
    }
    int longest =
        plan.stacks().stream().mapToInt(stack -> stack.schedule().lastEpoch()).max().orElseThrow();
    int epochs = modelEpochs > 0 ? modelEpochs : longest;
    MutantPlan.Diet diet = MutantPlan.Diet.AS_THE_MODEL;
    List<MutantPlan.Stack> stacks = new ArrayList<>();
    stacks.add(new MutantPlan.Stack(ORIGINAL, model, runs, Schedule.usual(epochs), diet));
    for (MutantPlan.Stack once : plan.stacks()) {
      int members = once.members() * runs;
      stacks.add(
          new MutantPlan.Stack(once.name(), once.architecture(), members, once.schedule(), diet));
    }
    return new MutantPlan(plan.structureMutants(), plan.featureOffsets(), stacks, plan.method());
  }

  /**
   * Per mutant, a one for the answer if it survives, and otherwise for the other class that its
   * runs favour: [mutants, classes].
   *
   * @param original [runs, classes] log-probabilities
   * @param mutants [mutants, runs, classes] log-probabilities
   */
  float[] verdicts(int answer, float[] original, float[] mutants) {
    int classes = original.length / runs;
    float[] verdicts = new float[mutants.length / runs];
    for (int mutant = 0; mutant < verdicts.length / classes; mutant++) {
      float[] own =
          Arrays.copyOfRange(mutants, mutant * original.length, (mutant + 1) * original.length);
      boolean killed = differ(agreeing(answer, original), agreeing(answer, own));
      verdicts[mutant * classes + (killed ? favouriteOther(answer, own) : answer)] = 1;
    }
    return verdicts;
  }

  /** Whether two sets of runs differ, given how many of each give the answer. */
  boolean differ(int first, int second) {
    if (first == second) {
      return false;
    }
    double pooledVariance =
        (first * (runs - first) + second * (runs - second)) / (2.0 * runs * (runs - 1));
    double effect = Math.abs(first - second) / (double) runs / Math.sqrt(pooledVariance);
    return effect >= effectSize
        && 2
                * new TDistribution(null, 2.0 * runs - 2)
                    .cumulativeProbability(-effect * Math.sqrt(runs / 2.0))
            < SIGNIFICANCE;
  }

  private int agreeing(int answer, float[] logProbabilities) {
    int classes = logProbabilities.length / runs;
    return (int)
        IntStream.range(0, runs)
            .filter(run -> Outcome.largest(logProbabilities, run * classes, classes) == answer)
            .count();
  }

  private int favouriteOther(int answer, float[] logProbabilities) {
    float[] totals = new float[logProbabilities.length / runs];
    for (int i = 0; i < logProbabilities.length; i++) {
      totals[i % totals.length] += (float) Math.exp(logProbabilities[i]);
    }
    totals[answer] = -1;
    return Outcome.largest(totals, 0, totals.length);
  }
}
