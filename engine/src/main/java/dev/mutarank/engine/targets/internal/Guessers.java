package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Trained;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The mutants that guess an input's targets: the kind's own stacks by way of its grades, and then
 * two that see each target by itself.
 *
 * @param gradeMeans by the kind's class, the mean targets of its labels
 */
record Guessers(double[][] gradeMeans, KernelGuess kernel, LinearGuess linear) {
  /** How many sorts follow the kind's stacks. */
  static final int OWN_SORTS = 2;

  /** The {@code sample} of the {@code reference} is in random order. */
  static <T> Guessers fit(
      Kind<T> graded,
      List<Trained.Reference> reference,
      List<Trained.Reference> sample,
      Function<Trained.Reference, double[]> targets) {
    List<Point> embedded = new ArrayList<>();
    List<Point> placed = new ArrayList<>();
    for (List<Trained.Reference> batch : Batches.of(sample, graded.batchSize())) {
      List<T> inputs = batch.stream().map(one -> graded.decode(one.input())).toList();
      Iterator<float[]> embeddings = orEmpty(graded.embed(inputs), inputs).iterator();
      Iterator<float[]> vectors = orEmpty(graded.vectors(inputs), inputs).iterator();
      for (Trained.Reference one : batch) {
        double[] own = targets.apply(one);
        embedded.add(new Point(embeddings.next(), own, one.fold()));
        placed.add(new Point(vectors.next(), own, one.fold()));
      }
    }
    int folds = stacksOf(graded.layout()).get(0).size();
    return new Guessers(
        gradeMeans(reference, graded.layout().classes().size(), targets),
        KernelGuess.fit(placed, folds),
        LinearGuess.fit(embedded, folds));
  }

  static List<Group> stacksOf(Layout graded) {
    return graded.groups().stream()
        .filter(group -> group.role() == Group.Role.CROSS_FITTED)
        .toList();
  }

  /** Per input, the guesses by fold, by sort of mutant, by target. */
  <T> List<double[][][]> run(Kind<T> graded, List<T> inputs) {
    List<List<Outcome>> stacks =
        stacksOf(graded.layout()).stream().map(group -> graded.run(group, inputs)).toList();
    List<float[]> embeddings = orEmpty(graded.embed(inputs), inputs);
    List<float[]> vectors = orEmpty(graded.vectors(inputs), inputs);
    return Parallel.map(
        IntStream.range(0, inputs.size()).boxed().toList(),
        input ->
            of(
                stacks.stream().map(stack -> stack.get(input)).toList(),
                vectors.get(input),
                embeddings.get(input)));
  }

  int folds() {
    return linear.weights().length;
  }

  private double[][][] of(List<Outcome> stacks, float[] vector, float[] embedding) {
    double[][] near = kernel.of(vector);
    return IntStream.range(0, folds())
        .mapToObj(
            fold ->
                Stream.concat(
                        stacks.stream().map(stack -> expected(stack.values(), fold)),
                        Stream.of(near[fold], linear.of(embedding, fold)))
                    .toArray(double[][]::new))
        .toArray(double[][][]::new);
  }

  private double[] expected(float[] logProbabilities, int fold) {
    double[] targets = new double[gradeMeans[0].length];
    for (int grade = 0; grade < gradeMeans.length; grade++) {
      double probability = Math.exp(logProbabilities[fold * gradeMeans.length + grade]);
      for (int target = 0; target < targets.length; target++) {
        targets[target] += probability * gradeMeans[grade][target];
      }
    }
    return targets;
  }

  /** A kind without vectors leaves those mutants only their constant. */
  private static List<float[]> orEmpty(List<float[]> vectors, List<?> inputs) {
    return vectors.isEmpty() ? Collections.nCopies(inputs.size(), new float[0]) : vectors;
  }

  private static double[][] gradeMeans(
      List<Trained.Reference> reference,
      int grades,
      Function<Trained.Reference, double[]> targets) {
    int[] counts = new int[grades];
    reference.forEach(one -> counts[one.label()]++);
    double[][] means = new double[grades][targets.apply(reference.get(0)).length];
    for (Trained.Reference one : reference) {
      double[] own = targets.apply(one);
      Arrays.setAll(means[one.label()], i -> means[one.label()][i] + own[i] / counts[one.label()]);
    }
    return means;
  }
}
