package dev.mutarank.papers;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.novelty.Surprise;
import dev.mutarank.engine.rank.Formula;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.MethodProvider;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.sequence.Coverage;
import java.util.List;
import java.util.stream.Stream;

/** The published ranking methods. */
public final class PaperMethods implements MethodProvider {
  public static final String NODERANK = "noderank";

  static final String COVERAGE = "coverage";

  private static final String NEEDS_HIDDEN =
      "prepare images or sequences with a model whose last hidden layer can be seen";
  private static final String NEEDS_RECURRENT = "prepare sequences with an LSTM or GRU";

  /**
   * Whether the bundle is for images, texts or sequences: a table ends with its flag, and a graph's
   * groups have these names.
   */
  static boolean isDeep(Layout layout) {
    return layout.groups().stream()
        .noneMatch(
            group ->
                group.role() == Group.Role.FLAG
                    || List.of("structure", "feature", "nearby").contains(group.name()));
  }

  static boolean hasEnsemble(Layout layout) {
    return isDeep(layout) && layout.families().contains(Group.MODEL_FAMILY);
  }

  @Override
  public List<Method> methods() {
    return Stream.concat(usual().stream(), variants().map(OnRequest::new)).toList();
  }

  private static Stream<Method> variants() {
    return Stream.of(
            List.of(
                new NeuralGraphPrior(),
                new MetaModel(UncertaintyScore.MARGIN),
                new MetaModel(UncertaintyScore.ENTROPY)),
            MlPriorVariant.all(),
            SampledUncertainty.ALL)
        .flatMap(List::stream);
  }

  private static List<Method> usual() {
    return List.of(
        BitMethod.nodeRank(NODERANK, BitMethod.Combination.SUM),
        BitMethod.nodeRank("noderank-voting", BitMethod.Combination.VOTING),
        BitMethod.nodeRank("noderank-stacking", BitMethod.Combination.STACKING),
        new MlPrior(),
        KillCount.graphPrior(),
        BitMethod.graphPrior("graphprior-forest", Learner.FOREST),
        BitMethod.graphPrior("graphprior-logistic", Learner.LOGISTIC),
        BitMethod.graphPrior("graphprior-xgboost", Learner.XGBOOST),
        BitMethod.graphPrior("graphprior-lightgbm", Learner.LIGHTGBM),
        byConfidence(
            "deepgini",
            "one minus the sum of the model's squared probabilities",
            Uncertainty::deepGini),
        byConfidence(
            "margin",
            "one minus the gap between the model's top two probabilities",
            Uncertainty::margin),
        byConfidence(
            "entropy",
            "the entropy of the model's probabilities, as a share of the most possible",
            Uncertainty::entropy),
        new MetaModel(UncertaintyScore.CONFIDENCE),
        KillCount.variation(),
        new Mcp(),
        new LongTest(),
        new Measured(
            "flipout",
            "the entropy of five passes of a Flipout network",
            Flipout.ENTROPY,
            1,
            "prepare images with --recipe paper"),
        new Measured(
            "mus",
            "Mahalanobis uncertainty: the gap between the two nearest classes",
            Surprise.MUS,
            -1,
            NEEDS_HIDDEN),
        new Measured("lsa", "likelihood-based surprise adequacy", Surprise.LSA, 100, NEEDS_HIDDEN),
        new Measured("dsa", "distance-based surprise adequacy", Surprise.DSA, 1, NEEDS_HIDDEN),
        new Measured(
            COVERAGE,
            "the share of active neurons, averaged over the steps",
            Coverage.MEAN,
            1,
            NEEDS_RECURRENT),
        new Measured(
            "coverage-union",
            "the share of neurons that are active at any step",
            Coverage.UNION,
            1,
            NEEDS_RECURRENT),
        new RandomOrder());
  }

  private static Method byConfidence(String name, String description, Scorer scorer) {
    return new Formula(name, description, Method.Basis.CONFIDENCE, false, scorer);
  }
}
