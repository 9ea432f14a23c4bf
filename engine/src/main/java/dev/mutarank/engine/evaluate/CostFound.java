package dev.mutarank.engine.evaluate;

import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.task.internal.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What the mistakes at the head of each order cost.
 *
 * @param labels how long the head is
 * @param byCost under the bundle's method, ordered by expected cost
 * @param byScore the same, ordered by score alone
 * @param byConfidence under the best confidence score
 * @param ideal with the dearest mistakes first
 * @param total of all mistakes
 */
public record CostFound(
    int labels, double byCost, double byScore, double byConfidence, double ideal, double total) {
  /** For {@code budget} labels, and for 1%, 5% and 10% of the inputs. */
  static List<CostFound> of(
      List<Labeled> inputs,
      Task task,
      ToDoubleFunction<Labeled> cost,
      Scorer scorer,
      Ordering byScore,
      Ordering byConfidence,
      int budget) {
    Ordering byCost = Ordering.of(inputs, input -> task.expectedCost(input, scorer.score(input)));
    double[] cheapestFirst = inputs.stream().mapToDouble(cost).sorted().toArray();
    ToDoubleBiFunction<Ordering, Integer> found =
        (order, labels) ->
            Arrays.stream(order.inputs(), 0, labels).mapToObj(inputs::get).mapToDouble(cost).sum();
    return IntStream.concat(IntStream.of(budget), IntStream.of(1, 5, 10).map(byCost::budget))
        .sorted()
        .distinct()
        .mapToObj(
            labels ->
                new CostFound(
                    labels,
                    found.applyAsDouble(byCost, labels),
                    found.applyAsDouble(byScore, labels),
                    found.applyAsDouble(byConfidence, labels),
                    Arrays.stream(cheapestFirst).skip(inputs.size() - labels).sum(),
                    Arrays.stream(cheapestFirst).sum()))
        .toList();
  }
}
