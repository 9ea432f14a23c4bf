package dev.mutarank.engine.rank;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.stat.inference.TTest;

/**
 * Fits a {@link Pool}. The signals' weights come from labels that each signal never saw. The
 * model's weight can be fitted only on labels that it never saw either; until there are some, it
 * follows a rule that gives the model more say the fewer labels the mutants had, or the further it
 * is ahead of them.
 */
public final class PoolFit {
  private static final double SIGNAL_RIDGE = 5;
  private static final double MUTANTS_PRIOR = 0.7;
  private static final double CONTEXT_PRIOR = 0.2;
  private static final double JOIN_RIDGE = 20;
  private static final double SHARPNESS_RIDGE = 1e-3;

  /** With this many labels, the model's share of the pool is one half. */
  private static final double EVEN_AT = 150;

  /** The two overlap, so the mutants give up less than the model gains. */
  private static final double OVERLAP = 0.75;

  /** What overfitted networks showed on generated graphs. */
  private static final double ERROR_PER_MEMORY = 4;

  private static final double MEMORISED_SHARPNESS = 1.5;
  private static final double MEMORISED_Z = 2.5;

  /**
   * Without unlabeled inputs to go by, the model is taken to know more than this many labels teach.
   */
  private static final double EVEN_AT_BLIND = 1_000;

  private final List<Row> reference;
  private final List<Row> answered;
  private final List<Evidence> unlabeled;
  private final int classes;
  private final double[] weights;
  private final double sharpnessByLabels;
  private final double sharpnessByMutants;

  /** A reference input's evidence and its class. */
  public record Row(Evidence evidence, int label) {}

  /** {@code unlabeled} is a sample of the inputs to come; it may be empty. */
  public PoolFit(Layout layout, List<Row> reference, List<Evidence> unlabeled) {
    this.reference = reference;
    this.unlabeled = unlabeled;
    answered = reference.stream().filter(row -> row.evidence().isAnswered()).toList();
    classes = layout.classes().size();
    List<Evidence> labeled = reference.stream().map(Row::evidence).toList();
    weights =
        new SoftmaxFit(
                labeled.stream().map(Evidence::signals).toList(),
                targets(reference),
                prior(layout),
                SIGNAL_RIDGE)
            .solve();
    List<Evidence> sample = unlabeled.isEmpty() ? labeled : unlabeled;
    sharpnessByLabels = sharpness(labeled, targets(reference));
    sharpnessByMutants =
        sharpness(
            sample, sample.stream().map(input -> SoftmaxFit.softmax(mutantLogits(input))).toList());
  }

  /**
   * Whether the model seems to have trained on these labels: it is right on them far more often
   * than the mutants find likely, or is surer of them than of unlabeled inputs.
   */
  public boolean looksMemorised(List<Row> rows) {
    if (weights.length == 0 || rows.size() < 2 || unlabeled.size() < 2) {
      return true;
    }
    List<Evidence> inputs = rows.stream().map(Row::evidence).toList();
    return sharpness(inputs, targets(rows)) > MEMORISED_SHARPNESS * sharpnessByMutants * allowance()
        || new TTest().t(topProbabilities(inputs), topProbabilities(unlabeled)) > MEMORISED_Z;
  }

  /** The pool, given those reference rows that the model never saw. */
  public Pool pool(List<Row> heldOut) {
    if (weights.length == 0) {
      return Pool.modelAlone(0);
    }
    double[] join =
        join(
            heldOut,
            unlabeled.size() < 2 || answered.size() < reference.size() / 2 ? blindRule() : rule());
    Set<Integer> seen = reference.stream().map(Row::label).collect(Collectors.toSet());
    return new Pool(
        Arrays.stream(weights).map(weight -> weight * join[0]).toArray(),
        join[1],
        IntStream.range(0, classes).filter(c -> !seen.contains(c)).toArray());
  }

  /** The weights of the mutants and of the model, fitted on {@code rows} from {@code prior}. */
  private double[] join(List<Row> rows, double[] prior) {
    List<double[][]> both =
        rows.stream()
            .map(row -> new double[][] {mutantLogits(row.evidence()), row.evidence().model()})
            .toList();
    return new SoftmaxFit(both, targets(rows), prior, JOIN_RIDGE).solve();
  }

  private double[] rule() {
    double share = EVEN_AT / (EVEN_AT + reference.size());
    double lead = modelsLead();
    return new double[] {
      1 - OVERLAP * Math.max(share, lead),
      Math.max(share * soundSharpness(), lead * Math.min(1, sharpnessByLabels))
    };
  }

  /**
   * For when memory cannot be measured. A fit on labels that the model may have trained on flatters
   * it, so that fit is taken only where it gives the model less say than the rule does.
   */
  private double[] blindRule() {
    double share = EVEN_AT_BLIND / (EVEN_AT_BLIND + reference.size());
    double[] rule = {1 - OVERLAP * share, share * Math.min(1, soundSharpness())};
    double[] fitted = join(answered, rule);
    return fitted[1] >= rule[1] ? rule : fitted[1] > 0 ? fitted : new double[] {1, 0};
  }

  private double soundSharpness() {
    return Math.max(0, Math.min(sharpnessByLabels, sharpnessByMutants * allowance()));
  }

  /**
   * The share of the mutants' mistakes that the model avoids, or zero. It may have learned what
   * they cannot. Its error on the labels may be flattered by training, so it is charged for two
   * signs of memory: being surer of labeled inputs than of unlabeled ones, and parting from the
   * mutants more often on them.
   */
  private double modelsLead() {
    List<Evidence> labeled = answered.stream().map(Row::evidence).toList();
    DescriptiveStatistics onLabeled = new DescriptiveStatistics(topProbabilities(labeled));
    DescriptiveStatistics onUnlabeled = new DescriptiveStatistics(topProbabilities(unlabeled));
    double noise =
        Math.sqrt(
            onLabeled.getVariance() / onLabeled.getN()
                + onUnlabeled.getVariance() / onUnlabeled.getN());
    double memory =
        Math.max(0, onLabeled.getMean() - onUnlabeled.getMean())
            + noise
            + Math.max(0, disagreement(labeled) - disagreement(unlabeled));
    double modelsError = errorOf(Evidence::model) + ERROR_PER_MEMORY * memory;
    double mutantsError = errorOf(this::mutantLogits);
    return mutantsError > modelsError ? 1 - modelsError / mutantsError : 0;
  }

  private double errorOf(Function<Evidence, double[]> logits) {
    return answered.stream()
        .mapToDouble(row -> top(logits.apply(row.evidence())) == row.label() ? 0 : 1)
        .average()
        .orElse(0);
  }

  private double disagreement(List<Evidence> inputs) {
    return inputs.stream()
        .mapToDouble(input -> top(mutantLogits(input)) == input.answer() ? 0 : 1)
        .average()
        .orElse(0);
  }

  private static int top(double[] logits) {
    return new ArrayRealVector(logits, false).getMaxIndex();
  }

  /**
   * Mutants with few labels doubt even a good model, so its sharpness may pass their estimate by
   * this factor.
   */
  private double allowance() {
    return 1 + 10 / Math.sqrt(reference.size());
  }

  /** The factor on the model's log-probabilities that best predicts the targets. */
  private static double sharpness(List<Evidence> inputs, List<double[]> targets) {
    return new SoftmaxFit(
            inputs.stream().map(input -> new double[][] {input.model()}).toList(),
            targets,
            new double[] {1},
            SHARPNESS_RIDGE)
        .solve()[0];
  }

  private double[] mutantLogits(Evidence input) {
    return SoftmaxFit.weightedSum(input.signals(), weights, classes);
  }

  private List<double[]> targets(List<Row> rows) {
    return rows.stream()
        .map(
            row -> IntStream.range(0, classes).mapToDouble(c -> c == row.label() ? 1 : 0).toArray())
        .toList();
  }

  private static double[] topProbabilities(List<Evidence> inputs) {
    return inputs.stream().mapToDouble(input -> Math.exp(input.model()[input.answer()])).toArray();
  }

  private static double[] prior(Layout layout) {
    long stacks =
        layout.groups().stream().filter(group -> group.role() == Group.Role.CROSS_FITTED).count();
    return layout.groups().stream()
        .flatMapToDouble(
            group ->
                switch (group.role()) {
                  case CROSS_FITTED -> DoubleStream.of(MUTANTS_PRIOR / stacks);
                  case CONTEXT -> DoubleStream.generate(() -> CONTEXT_PRIOR).limit(group.size());
                  case MODEL, MUTANTS, ATTRIBUTES, FLAG, MEASURES, RELATIONS ->
                      DoubleStream.empty();
                })
        .toArray();
  }
}
