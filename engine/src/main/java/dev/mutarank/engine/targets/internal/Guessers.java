package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The mutants that guess an input's targets.
 *
 * @param gradeMeans by the kind's class, the mean targets of its labels
 */
record Guessers(double[][] gradeMeans, LinearGuess linear) {
  static List<Group> stacksOf(Layout graded) {
    return graded.groups().stream()
        .filter(group -> group.role() == Group.Role.CROSS_FITTED)
        .toList();
  }

  /** A kind without embeddings leaves the linear mutant only its constant. */
  static <T> List<float[]> embed(Kind<T> graded, List<T> inputs) {
    List<float[]> embeddings = graded.embed(inputs);
    return embeddings.isEmpty() ? Collections.nCopies(inputs.size(), new float[0]) : embeddings;
  }

  /** Per input, the guesses by fold, by sort of mutant, by target. */
  <T> List<double[][][]> run(Kind<T> graded, List<T> inputs) {
    List<List<Outcome>> stacks =
        stacksOf(graded.layout()).stream().map(group -> graded.run(group, inputs)).toList();
    List<float[]> embeddings = embed(graded, inputs);
    return IntStream.range(0, inputs.size())
        .mapToObj(
            input ->
                IntStream.range(0, folds())
                    .mapToObj(
                        fold ->
                            Stream.concat(
                                    stacks.stream()
                                        .map(stack -> expected(stack.get(input).values(), fold)),
                                    Stream.of(linear.of(embeddings.get(input), fold)))
                                .toArray(double[][]::new))
                    .toArray(double[][][]::new))
        .toList();
  }

  int folds() {
    return linear.weights().length;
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
}
