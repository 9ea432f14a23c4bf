package dev.mutarank.engine.evaluate.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.rank.internal.LiveLabel;
import dev.mutarank.engine.task.internal.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The labeling loop without Kafka. The inputs arrive in their order, in equal rounds, and after
 * each round the head of all that is pending gets its labels.
 *
 * @param inputs in the order of their arrival
 * @param truth has the label of each
 */
public record Rounds(
    List<Features> inputs, Map<String, String> truth, Task task, int count, int labelsEach) {
  private static final double ROUNDING = 1e-9;

  /** Spends a share of {@code budget} of the inputs on labels, in equal parts. */
  public static Rounds of(
      List<Features> inputs, Map<String, String> truth, Task task, int count, double budget) {
    int labelsEach = (int) (budget * inputs.size() / count + ROUNDING);
    if (labelsEach == 0) {
      throw new BadInputException(
          "a budget of %d labels is too small for %d rounds; raise --budget or lower --rounds"
              .formatted((int) (budget * inputs.size() + ROUNDING), count));
    }
    return new Rounds(inputs, truth, task, count, labelsEach);
  }

  /**
   * What one way to order the queue did.
   *
   * @param found the mistakes found by the end of each round
   * @param left the inputs that were never labeled, as the last ranker orders them
   */
  public record Result(List<Integer> found, Ordering left) {
    public int total() {
      return found.get(found.size() - 1);
    }
  }

  /** With a scorer that never changes. */
  public Result frozen(Scorer scorer) {
    return play(scorer, labels -> scorer, labels -> List.of());
  }

  /**
   * With a contest after each round. {@code rescored} gives those inputs anew whose features the
   * labels so far have changed.
   */
  public Result learning(
      Bundle bundle, Function<Map<String, String>, List<Features>> rescored, Progress progress) {
    Learner learner = bundle.learner();
    return play(
        bundle.ranker().load(bundle.featurizer()),
        labels -> {
          progress.advance("Replaying rounds", labels.size() / labelsEach, count);
          return learner.hold(labels).winner().orElseGet(bundle::ranker).load(bundle.featurizer());
        },
        rescored);
  }

  private Result play(
      Scorer first,
      Function<List<LiveLabel>, Scorer> learn,
      Function<Map<String, String>, List<Features>> rescored) {
    Map<String, Features> current = new HashMap<>();
    inputs.forEach(input -> current.put(input.id(), input));
    Map<String, String> spent = new LinkedHashMap<>();
    List<LiveLabel> labels = new ArrayList<>();
    List<Integer> found = new ArrayList<>();
    Scorer scorer = first;
    int mistakes = 0;
    for (int round = 1; round <= count; round++) {
      List<Labeled> pending = pending(round, current, spent);
      Ordering queue = Ordering.of(pending, scorer);
      mistakes += queue.found(labelsEach);
      found.add(mistakes);
      for (int place : Arrays.stream(queue.inputs()).limit(labelsEach).toArray()) {
        Features input = pending.get(place).features();
        spent.put(input.id(), labelOf(input));
        labels.add(LiveLabel.fromQueue(input, labelOf(input)));
      }
      scorer = learn.apply(labels);
      rescored
          .apply(spent)
          .forEach(
              again ->
                  current.computeIfPresent(
                      again.id(), (id, was) -> again.with(again.vector(), was.time())));
    }
    return new Result(found, Ordering.of(pending(count, current, spent), scorer));
  }

  private List<Labeled> pending(
      int round, Map<String, Features> current, Map<String, String> spent) {
    return inputs.stream()
        .limit((long) inputs.size() * round / count)
        .filter(input -> !spent.containsKey(input.id()))
        .map(input -> Labeled.of(requireNonNull(current.get(input.id())), labelOf(input), task))
        .toList();
  }

  private String labelOf(Features input) {
    return requireNonNull(truth.get(input.id()));
  }
}
