package dev.mutarank.engine.evaluate;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.task.internal.Classification;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Scores ranking methods against true labels. Methods are fitted on the bundle's reference rows,
 * never on these.
 */
public final class Evaluator {
  private static final long SEED = 0;

  private final Bundle bundle;
  private final Featurizer featurizer;
  private final Map<String, String> truth;
  private final List<Labeled> inputs;
  private final Bootstrap bootstrap;
  private final Map<String, Ordering> orders = new HashMap<>();

  /** {@code truth} has a label for each of {@code features}, of which there is at least one. */
  public Evaluator(Bundle bundle, List<Features> features, Map<String, String> truth) {
    this.bundle = bundle;
    this.truth = truth;
    featurizer = bundle.featurizer();
    inputs =
        features.stream().map(input -> Labeled.of(input, label(input), bundle.task())).toList();
    bootstrap = Bootstrap.of(inputs.size(), SEED);
  }

  /** The method's order; each method is fitted once. */
  public Ordering order(String method) {
    return orders.computeIfAbsent(
        method, name -> Ordering.of(inputs, bundle.ranker(name, Progress.SILENT).load(featurizer)));
  }

  /** The confidence score with the best APFD here, which is the hardest to beat. */
  public String bestConfidence() {
    return Methods.all().stream()
        .filter(
            method ->
                method.basis() == Method.Basis.CONFIDENCE
                    && bundle.serves(method)
                    && method.appliesTo(featurizer.layout()))
        .map(Method::name)
        .max(Comparator.comparingDouble(name -> order(name).apfd()))
        .orElseThrow();
  }

  /** Evaluates {@code methods}, the bundle's own and the best confidence score. */
  public Evaluation run(List<String> methods, int budget, Progress progress) {
    String own = bundle.ranker().method();
    Ordering ownOrder = order(own);
    if (ownOrder.mistakes() == 0 || ownOrder.mistakes() == ownOrder.size()) {
      throw new BadInputException(
          "the model is wrong on %d of the %d labeled inputs, so every order is as good as any other; check the labels' class names, or give more labels"
              .formatted(ownOrder.mistakes(), ownOrder.size()));
    }
    String baseline = bestConfidence();
    List<Method> all =
        Stream.concat(Stream.of(own, baseline), methods.stream())
            .distinct()
            .map(Methods::named)
            .toList();
    int k = Math.min(budget, inputs.size());
    List<Evaluation.Result> results = new ArrayList<>();
    Map<String, String> skipped = new TreeMap<>();
    for (Method method : all) {
      progress.advance("Comparing methods", results.size() + skipped.size(), all.size());
      try {
        results.add(result(method, order(method.name()), order(baseline), k));
      } catch (BadInputException e) {
        skipped.put(method.name(), String.valueOf(e.getMessage()));
      }
    }
    results.sort(Comparator.comparingDouble(result -> -result.measure(Measure.APFD).value()));
    List<Evaluation.Family> families =
        featurizer.layout().families().stream().map(family -> family(family, ownOrder)).toList();
    progress.advance("Comparing methods", all.size(), all.size());
    return new Evaluation(
        Evaluation.FORMAT,
        bundle.id(),
        inputs.size(),
        ownOrder.mistakes(),
        ownOrder.ceiling(),
        k,
        bootstrap.draws(),
        own,
        baseline,
        results,
        skipped,
        families,
        bundle.task() instanceof Classification ? confusions(ownOrder) : List.of(),
        bundle.task().hasCosts()
            ? CostFound.of(
                inputs,
                bundle.task(),
                input ->
                    bundle
                        .task()
                        .cost(bundle.task().answer(input.features()), label(input.features())),
                bundle.ranker().load(featurizer),
                ownOrder,
                order(baseline),
                k)
            : List.of(),
        CoverageSweep.of(inputs, featurizer),
        List.of());
  }

  private Evaluation.Result result(Method method, Ordering order, Ordering baseline, int budget) {
    List<Measure> measures = Measure.all(budget, method.givesProbabilities());
    List<double[]> draws =
        bootstrap
            .resamples(order)
            .map(
                drawn ->
                    measures.stream()
                        .mapToDouble(measure -> measure.of().applyAsDouble(drawn))
                        .toArray())
            .toList();
    Map<String, Estimate> estimates = new LinkedHashMap<>();
    for (Measure measure : measures) {
      int column = estimates.size();
      estimates.put(
          measure.name(),
          Estimate.of(
              measure.of().applyAsDouble(order),
              draws.stream().mapToDouble(draw -> draw[column]).toArray()));
    }
    List<Integer> curve =
        IntStream.rangeClosed(0, 100)
            .mapToObj(percent -> order.found(order.budget(percent)))
            .toList();
    return new Evaluation.Result(
        method.name(),
        method.description(),
        method.basis(),
        estimates,
        bootstrap.gain(order, baseline),
        curve,
        method.givesProbabilities() ? order.reliability() : List.of());
  }

  private Evaluation.Family family(String family, Ordering withIt) {
    BitSet bits = featurizer.layout().bitsOf(family);
    Ordering alone = Ordering.of(inputs, input -> input.killsAmong(bits) + input.doubt() / 2);
    List<Labeled> reference =
        bundle.reference().stream()
            .map(
                row ->
                    new Labeled(
                        featurizer.without(family, row.features()), row.label(), row.heldOut()))
            .toList();
    Scorer refitted =
        Ranker.fit(bundle.ranker().method(), featurizer, reference, bundle.seed(), Progress.SILENT)
            .load(featurizer);
    Ordering without =
        Ordering.of(inputs, input -> refitted.score(featurizer.without(family, input)));
    double killRate =
        inputs.stream().mapToInt(input -> input.features().killsAmong(bits)).average().orElseThrow()
            / bits.cardinality();
    return new Evaluation.Family(
        family, bits.cardinality(), killRate, alone.apfd(), bootstrap.gain(withIt, without));
  }

  private List<Evaluation.Confusion> confusions(Ordering order) {
    Map<List<String>, List<Integer>> places =
        IntStream.range(0, order.size())
            .filter(place -> order.wrong()[place])
            .boxed()
            .collect(
                Collectors.groupingBy(
                    place -> {
                      Features input = inputs.get(order.inputs()[place]).features();
                      return List.of(
                          label(input),
                          input.isNoClass()
                              ? Features.NO_CLASS
                              : input.predicted(featurizer.layout().classes()));
                    }));
    return places.entrySet().stream()
        .map(
            pair ->
                new Evaluation.Confusion(
                    pair.getKey().get(0),
                    pair.getKey().get(1),
                    pair.getValue().size(),
                    (int)
                        pair.getValue().stream().filter(place -> place < order.budget(10)).count()))
        .sorted(
            Comparator.comparingInt((Evaluation.Confusion pair) -> -pair.count())
                .thenComparing(Evaluation.Confusion::truth)
                .thenComparing(Evaluation.Confusion::predicted))
        .toList();
  }

  private String label(Features input) {
    return requireNonNull(truth.get(input.id()));
  }
}
