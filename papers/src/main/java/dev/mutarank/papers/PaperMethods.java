package dev.mutarank.papers;

import dev.mutarank.engine.rank.Formula;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.MethodProvider;
import java.util.List;

/** The published ranking methods. */
public final class PaperMethods implements MethodProvider {
  public static final String NODERANK = "noderank";

  @Override
  public List<Method> methods() {
    return List.of(
        BitMethod.nodeRank(NODERANK, BitMethod.Combination.SUM),
        BitMethod.nodeRank("noderank-voting", BitMethod.Combination.VOTING),
        BitMethod.nodeRank("noderank-stacking", BitMethod.Combination.STACKING),
        new MlPrior(),
        new KillCount(),
        BitMethod.graphPrior("graphprior-forest", Learner.FOREST),
        BitMethod.graphPrior("graphprior-logistic", Learner.LOGISTIC),
        BitMethod.graphPrior("graphprior-xgboost", Learner.XGBOOST),
        BitMethod.graphPrior("graphprior-lightgbm", Learner.LIGHTGBM),
        new Formula(
            "deepgini",
            "one minus the sum of the model's squared probabilities",
            Method.Basis.CONFIDENCE,
            false,
            Uncertainty::deepGini),
        new Formula(
            "margin",
            "one minus the gap between the model's top two probabilities",
            Method.Basis.CONFIDENCE,
            false,
            Uncertainty::margin),
        new Formula(
            "entropy",
            "the entropy of the model's probabilities, as a share of the most possible",
            Method.Basis.CONFIDENCE,
            false,
            Uncertainty::entropy),
        new RandomOrder());
  }
}
