package dev.mutarank.papers.selection;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Pool;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Pick;
import dev.mutarank.engine.select.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;

/** The methods of the selection study, apart from random choice, which the engine has. */
public final class PaperSelectors implements Selector.Provider {
  private static final Set<Goal> FOR_SCORES = Set.of(Goal.MISTAKES, Goal.RETRAINING);

  @Override
  public List<Selector> selectors() {
    List<Selector> all = new ArrayList<>();
    all.add(scored("deepgini", "deepgini"));
    all.add(scored("margin", "margin"));
    all.add(scored(Methods.CONFIDENCE, Methods.CONFIDENCE));
    all.add(scored("entropy", "entropy"));
    all.add(scored("graphprior", "graphprior-kills"));
    all.add(byProbabilities("lc-variant", PaperSelectors::smallest));
    all.add(byProbabilities("variance", p -> -variance(p)));
    all.add(headOf("mcp", (candidates, budget) -> inTurn(candidates)));
    all.add(headOf("ats", Ats::order));
    for (Clustering one : Clustering.values()) {
      all.add(new Selector(one.word(), Set.of(Goal.ACCURACY, Goal.RETRAINING), one::pick));
    }
    for (Importance one : Importance.values()) {
      all.add(
          new Selector(
              one.name().toLowerCase(Locale.ROOT),
              Set.of(Goal.RETRAINING),
              (candidates, budget, random) -> one.pick(candidates, budget)));
    }
    return List.copyOf(all);
  }

  static double smallest(double[] probabilities) {
    return Arrays.stream(probabilities).min().orElseThrow();
  }

  static double variance(double[] probabilities) {
    return Arrays.stream(probabilities)
        .map(p -> Math.pow(p - 1.0 / probabilities.length, 2))
        .average()
        .orElseThrow();
  }

  /** MCP: one from each pair of top classes in turn, the smallest margin first. */
  private static List<Integer> inTurn(Candidates candidates) {
    Map<List<Integer>, Integer> drawn = new HashMap<>();
    int[] turns = new int[candidates.size()];
    List<Integer> byMargin = order(candidates, "margin");
    for (int i : byMargin) {
      List<Integer> topTwo = Ats.classesByProbability(candidates.features().get(i)).subList(0, 2);
      turns[i] = drawn.merge(topTwo, 1, Integer::sum);
    }
    return byMargin.stream().sorted(Comparator.comparing(i -> turns[i])).toList();
  }

  /** A selector that takes the first inputs of an order, which may depend on the budget. */
  private static Selector headOf(
      String name, BiFunction<Candidates, Integer, List<Integer>> order) {
    return new Selector(
        name,
        FOR_SCORES,
        (candidates, budget, random) -> Pick.head(order.apply(candidates, budget), budget));
  }

  private static Selector scored(String name, String method) {
    return headOf(name, (candidates, budget) -> order(candidates, method));
  }

  private static Selector byProbabilities(String name, ToDoubleFunction<double[]> value) {
    Scorer scorer = features -> value.applyAsDouble(Scores.doubles(features.probabilities()));
    return headOf(name, (candidates, budget) -> order(candidates, scorer));
  }

  /** For a method that learns nothing, and reads no pool. */
  private static List<Integer> order(Candidates candidates, String method) {
    Featurizer featurizer =
        new Featurizer(candidates.layout(), new Pool(new double[0], 1, new int[0]));
    Scorer scorer = Ranker.fit(method, featurizer, List.of(), 0, Progress.SILENT).load(featurizer);
    return order(candidates, scorer);
  }

  private static List<Integer> order(Candidates candidates, Scorer scorer) {
    return candidates.by(i -> scorer.score(candidates.features().get(i)));
  }
}
