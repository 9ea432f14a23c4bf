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
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The methods of the selection study, apart from random choice, which the engine has. */
public final class PaperSelectors implements Selector.Provider {
  private static final Set<Goal> FOR_SCORES = Set.of(Goal.MISTAKES, Goal.RETRAINING);

  @Override
  public List<Selector> selectors() {
    return Stream.of(
            Stream.of(
                scored("deepgini", "deepgini"),
                scored("margin", "margin"),
                scored(Methods.CONFIDENCE, Methods.CONFIDENCE),
                scored("entropy", "entropy"),
                scored("graphprior", "graphprior-kills"),
                byProbabilities("lc-variant", PaperSelectors::smallest),
                byProbabilities("variance", p -> -variance(p)),
                new Selector(
                    "mcp",
                    FOR_SCORES,
                    (candidates, budget, random) -> Pick.head(inTurn(candidates), budget)),
                new Selector(
                    "ats",
                    FOR_SCORES,
                    (candidates, budget, random) ->
                        Pick.head(Ats.order(candidates, budget), budget))),
            Stream.of(Clustering.values())
                .map(
                    one ->
                        new Selector(
                            one.word(), Set.of(Goal.ACCURACY, Goal.RETRAINING), one::pick)),
            Stream.of(Importance.values())
                .map(
                    one ->
                        new Selector(
                            one.name().toLowerCase(Locale.ROOT),
                            Set.of(Goal.RETRAINING),
                            (candidates, budget, random) -> one.pick(candidates, budget))))
        .flatMap(part -> part)
        .toList();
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
    byMargin.forEach(
        i ->
            turns[i] =
                drawn.merge(
                    Ats.classesByProbability(candidates.features().get(i)).subList(0, 2),
                    1,
                    Integer::sum));
    return byMargin.stream().sorted(Comparator.comparing(i -> turns[i])).toList();
  }

  private static Selector scored(String name, String method) {
    return new Selector(
        name,
        FOR_SCORES,
        (candidates, budget, random) -> Pick.head(order(candidates, method), budget));
  }

  private static Selector byProbabilities(String name, ToDoubleFunction<double[]> value) {
    return new Selector(
        name,
        FOR_SCORES,
        (candidates, budget, random) ->
            Pick.head(
                candidates.by(
                    i ->
                        value.applyAsDouble(
                            Scores.doubles(candidates.features().get(i).probabilities()))),
                budget));
  }

  /** For a method that learns nothing, and reads no pool. */
  private static List<Integer> order(Candidates candidates, String method) {
    Featurizer featurizer =
        new Featurizer(candidates.layout(), new Pool(new double[0], 1, new int[0]));
    Scorer scorer = Ranker.fit(method, featurizer, List.of(), 0, Progress.SILENT).load(featurizer);
    return candidates.by(i -> scorer.score(candidates.features().get(i)));
  }
}
