package dev.mutarank.engine.bundle;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Retraining;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Stands in for a model that cannot be trained here: a small network on its probabilities and the
 * input's embedding. The model's own answers on the other inputs take the place of its training
 * data.
 */
final class HeadRetraining implements Retraining {
  private static final int WIDTH = 32;
  private static final int MOST_UNLABELED = 2_000;
  private static final int REPEATS = 3;
  private static final Descent DESCENT = new Descent(150, 128, 0.02f, 1e-3f, true);

  private final Map<String, float[]> rows = new TreeMap<>();
  private final Map<String, Integer> answers = new HashMap<>();
  private final int classes;
  private final Compute compute;

  /** There is at least one input, and each has an embedding, which may be empty. */
  HeadRetraining(List<Features> inputs, Map<String, float[]> embeddings, Compute compute) {
    this.compute = compute;
    classes = inputs.get(0).probabilities().length;
    for (Features input : inputs) {
      rows.put(
          input.id(),
          Vectors.joined(
              List.of(
                  Tensor.vector(classes, c -> c == input.answer() ? 1 : 0).data(),
                  Tensor.vector(classes, c -> Math.log(1e-3 + input.probabilities()[c])).data(),
                  requireNonNull(embeddings.get(input.id())))));
      answers.put(input.id(), input.answer());
    }
  }

  @Override
  public String description() {
    return "a stand-in for the model: a small network on its outputs and the input, taught by the new labels and else by the model";
  }

  @Override
  public int[] answers(Map<String, Integer> added, List<String> asked, long seed) {
    Set<String> unseen = Set.copyOf(asked);
    SplittableRandom random = Seeds.stream(seed, "retraining");
    List<String> others =
        Seeds.sample(
            rows.keySet().stream()
                .filter(id -> !unseen.contains(id) && !added.containsKey(id))
                .toList(),
            MOST_UNLABELED,
            random);
    List<Stack.Example> examples =
        Stream.concat(
                others.stream(),
                new TreeSet<>(added.keySet())
                    .stream().flatMap(id -> Collections.nCopies(REPEATS, id).stream()))
            .map(
                id ->
                    new Stack.Example(
                        unused -> row(id),
                        requireNonNull(added.getOrDefault(id, answers.get(id))),
                        -1))
            .toList();
    int width = row(asked.get(0)).length;
    Stack trained =
        new Stack(
                new int[] {width},
                Stack.scalingOf(examples, width),
                Layers.dense(1, random, width, WIDTH, classes))
            .train(examples, DESCENT, random, compute, step -> {});
    return trained.load(compute).apply(asked.stream().map(this::row).toList()).stream()
        .mapToInt(scores -> Outcome.largest(scores, 0, classes))
        .toArray();
  }

  private float[] row(String id) {
    return requireNonNull(rows.get(id));
  }
}
