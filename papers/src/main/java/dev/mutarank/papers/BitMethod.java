package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Learners on kill bits alone, fitted on where the model is wrong on the reference labels.
 *
 * @param modelMutantsOnly whether input mutants' bits are left out, as in GraphPrior
 */
record BitMethod(
    String name,
    String description,
    boolean modelMutantsOnly,
    List<Learner> learners,
    Combination combination)
    implements Method {
  private static final int STACKING_FOLDS = 5;

  /** How the learners' probabilities become one score. */
  enum Combination {
    /** Their sum, divided by their number. */
    SUM,
    /** The share of them that reach one half. */
    VOTING,
    /** A logistic regression on them, fitted on rows that they did not see. */
    STACKING
  }

  /** {@code meta} is empty unless the learners are stacked. */
  record Fitted(List<BitModel> models, List<BitModel> meta) {}

  static BitMethod nodeRank(String name, Combination combination) {
    return new BitMethod(
        name,
        "NodeRank: four learners on all kill bits, by "
            + combination.name().toLowerCase(Locale.ROOT),
        false,
        List.of(Learner.values()),
        combination);
  }

  static BitMethod graphPrior(String name, Learner learner) {
    return new BitMethod(
        name,
        "GraphPrior: " + learner.title() + " on the model mutants' kill bits",
        true,
        List.of(learner),
        Combination.SUM);
  }

  static void requireBothOutcomes(long mistakes, int labels) {
    if (mistakes == 0 || mistakes == labels) {
      throw new BadInputException(
          "the paper's ranker cannot be fitted: it learns by comparing the model's mistakes with its right answers, and the model is wrong on %d of the %d labels; use the default recipe, which needs no mistakes, or add labels that the model never saw"
              .formatted(mistakes, labels));
    }
  }

  static void requireMutants(int count) {
    if (count == 0) {
      throw new BadInputException(
          "this bundle has no model mutants to kill; prepare it with more labels");
    }
  }

  @Override
  public boolean givesProbabilities() {
    return combination != Combination.VOTING;
  }

  /** Their papers are about graphs; a table's layout ends with its flag. */
  @Override
  public boolean appliesTo(Layout layout) {
    return !PaperMethods.isDeep(layout)
        && layout.groups().stream().noneMatch(group -> group.role() == Group.Role.FLAG);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    Rows all = rows(rows, columns(layout));
    Learner.requireLibraries(learners);
    return Json.bytes(
        new Fitted(
            fitAll(all, seed),
            combination == Combination.STACKING ? List.of(fitMeta(all, seed)) : List.of()));
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Fitted fitted = Json.parse(parameters, Fitted.class);
    int[] columns = columns(featurizer.layout());
    if (fitted.models().size() != learners.size()
        || fitted.meta().size() != (combination == Combination.STACKING ? 1 : 0)) {
      throw new IOException("it has the wrong number of learners");
    }
    for (BitModel model : fitted.models()) {
      model.check(columns.length);
    }
    for (BitModel meta : fitted.meta()) {
      meta.check(learners.size());
    }
    return features -> combine(fitted, opinions(fitted.models(), bits(features, columns)));
  }

  private double combine(Fitted fitted, float[] opinions) {
    DoubleStream each = IntStream.range(0, opinions.length).mapToDouble(i -> opinions[i]);
    return switch (combination) {
      case SUM -> each.sum() / opinions.length;
      case VOTING -> (double) each.filter(opinion -> opinion >= 0.5).count() / opinions.length;
      case STACKING -> fitted.meta().get(0).probability(opinions);
    };
  }

  private List<BitModel> fitAll(Rows rows, long seed) {
    return Parallel.map(learners, learner -> learner.fit(rows, seed));
  }

  private BitModel fitMeta(Rows all, long seed) {
    int[] order = Seeds.permutation(all.size(), Seeds.stream(seed, "stacking"));
    float[][] opinions = new float[all.size()][];
    for (int fold = 0; fold < Math.min(STACKING_FOLDS, all.size()); fold++) {
      int hidden = fold;
      List<BitModel> models = fitAll(all.keep(row -> order[row] % STACKING_FOLDS != hidden), seed);
      IntStream.range(0, all.size())
          .filter(row -> order[row] % STACKING_FOLDS == hidden)
          .forEach(row -> opinions[row] = opinions(models, all.features().get(row)));
    }
    return Learner.LOGISTIC.fit(new Rows(List.of(opinions), all.targets()), seed);
  }

  private static float[] opinions(List<BitModel> models, float[] bits) {
    return Tensor.vector(models.size(), i -> models.get(i).probability(bits)).data();
  }

  private int[] columns(Layout layout) {
    return (modelMutantsOnly
            ? layout.bitsOf(Group.MODEL_FAMILY).stream()
            : IntStream.range(0, layout.mutants()))
        .toArray();
  }

  /** The labels' kill bits in those columns. Labels that can teach nothing are refused. */
  static Rows rows(List<Labeled> labels, int[] columns) {
    requireBothOutcomes(labels.stream().filter(Labeled::wrong).count(), labels.size());
    requireMutants(columns.length);
    return Rows.of(labels, row -> bits(row.features(), columns), Labeled::wrong);
  }

  static float[] bits(Features features, int[] columns) {
    return Tensor.vector(columns.length, i -> features.kills().get(columns[i]) ? 1 : 0).data();
  }
}
