package dev.mutarank.engine.quality.internal;

import dev.mutarank.engine.task.internal.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Draws a fixed number of audits from a batch, by priority sampling (Duffield, Lund and Thorup). A
 * larger draw with the same seed holds the smaller.
 */
public final class AuditDraw {
  private AuditDraw() {}

  /** The drawn inputs, each with its chance, in an order that does not follow the score. */
  public static List<Observed> of(Task task, List<Observed> inputs, int size, long seed) {
    AuditWeights weights = new AuditWeights();
    Map<String, Integer> answers = new HashMap<>();
    for (Observed input : inputs) {
      weights.add(input.score());
      answers.merge(task.stratum(input.answer().text()), 1, Integer::sum);
    }
    ToDoubleFunction<Observed> weight =
        input ->
            weights.of(
                input.score(),
                (double) inputs.size()
                    / answers.size()
                    / answers.getOrDefault(task.stratum(input.answer().text()), 1));
    SmallestKeys<Observed> drawn = new SmallestKeys<>(size);
    inputs.forEach(
        input ->
            drawn.offer(
                SmallestKeys.keyOf("audit/" + seed, input.id()) / weight.applyAsDouble(input),
                input));
    return drawn.items().stream()
        .map(input -> input.drawnWith(Math.min(1, weight.applyAsDouble(input) * drawn.threshold())))
        .toList();
  }
}
