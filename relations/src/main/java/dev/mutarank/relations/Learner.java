package dev.mutarank.relations;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Learns one relation from the corpus, whose examples are the kernels' first rows.
 *
 * @param kernels one per setting
 */
record Learner(List<double[][]> kernels, List<Example> corpus, Relation relation) {
  private static final double[] COSTS = {1, 10, 100};
  private static final int INNER_FOLDS = 5;
  private static final int OUTER_FOLDS = 10;

  /**
   * How well scores part the functions that keep the relation from the rest; {@code balanced} is
   * the mean of both sides' success rates.
   */
  record Quality(double auc, double balanced) {}

  /** The kernel's setting and the cost are chosen by cross-validation among {@code rows} alone. */
  IntToDoubleFunction fit(List<Integer> rows) {
    Function<List<Integer>, IntToDoubleFunction> best = some -> row -> 0;
    double most = -1;
    for (double[][] kernel : kernels) {
      for (double cost : COSTS) {
        Function<List<Integer>, IntToDoubleFunction> setting =
            some -> Svm.fit(kernel, some, this::holds, cost);
        double auc = crossValidate(rows, setting, INNER_FOLDS, 0).auc();
        best = auc > most ? setting : best;
        most = Math.max(most, auc);
      }
    }
    return best.apply(rows);
  }

  /** The examples that were tested for this relation. */
  List<Integer> rows() {
    return IntStream.range(0, corpus.size())
        .filter(row -> corpus.get(row).holds().containsKey(relation))
        .boxed()
        .toList();
  }

  boolean holds(int row) {
    return corpus.get(row).holds().getOrDefault(relation, false);
  }

  /** With {@code byFamily}, related functions share a fold. */
  Quality quality(long seed, boolean byFamily) {
    List<Example> apart = corpus.stream().map(Example::inOwnFamily).toList();
    Learner judged = byFamily ? this : new Learner(kernels, apart, relation);
    return judged.crossValidate(rows(), judged::fit, OUTER_FOLDS, seed);
  }

  /** Families are shuffled, and each goes to the fold that is smallest so far. */
  List<List<Integer>> folds(List<Integer> rows, int count, long seed) {
    List<List<Integer>> families =
        new ArrayList<>(
            rows.stream()
                .collect(
                    Collectors.groupingBy(
                        row -> corpus.get(row).family(), TreeMap::new, Collectors.toList()))
                .values());
    Collections.shuffle(families, new Random(seed));
    List<List<Integer>> folds =
        Stream.<List<Integer>>generate(ArrayList::new).limit(count).toList();
    families.forEach(
        family -> Collections.min(folds, Comparator.comparing(List::size)).addAll(family));
    return folds;
  }

  private Quality crossValidate(
      List<Integer> rows, Function<List<Integer>, IntToDoubleFunction> fit, int count, long seed) {
    double[] scores = new double[corpus.size()];
    for (List<Integer> fold : folds(rows, count, seed)) {
      IntToDoubleFunction model =
          fit.apply(rows.stream().filter(Predicate.not(Set.copyOf(fold)::contains)).toList());
      fold.forEach(row -> scores[row] = model.applyAsDouble(row));
    }
    return judge(
        rows.stream().filter(this::holds).mapToDouble(row -> scores[row]).toArray(),
        rows.stream().filter(row -> !holds(row)).mapToDouble(row -> scores[row]).toArray());
  }

  static Quality judge(double[] keeping, double[] breaking) {
    return new Quality(
        Arrays.stream(keeping)
            .flatMap(
                kept -> Arrays.stream(breaking).map(broken -> (1 + Math.signum(kept - broken)) / 2))
            .average()
            .orElse(0.5),
        (Arrays.stream(keeping).map(score -> score > 0 ? 1 : 0).average().orElse(0)
                + Arrays.stream(breaking).map(score -> score > 0 ? 0 : 1).average().orElse(0))
            / 2);
  }
}
