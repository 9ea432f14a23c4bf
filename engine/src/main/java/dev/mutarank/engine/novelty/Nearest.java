package dev.mutarank.engine.novelty;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Finds an embedding's nearest {@link Landmarks}, by one matrix product per batch. */
public final class Nearest {
  private static final int BATCH = 128;
  private static final int VOTERS = 20;

  private final Landmarks landmarks;
  private final Compute compute;
  private final NDArray columns;
  private final NDArray halfSquares;

  public Nearest(Landmarks landmarks, Compute compute) {
    this.landmarks = landmarks;
    this.compute = compute;
    List<float[]> vectors = landmarks.vectors();
    float[] origin = new float[vectors.get(0).length];
    columns = compute.keep(compute.upload(Tensor.stack(vectors, origin.length).transpose()));
    halfSquares =
        compute.keep(
            compute.upload(
                Tensor.vector(
                    vectors.size(), i -> Vectors.squaredDistance(vectors.get(i), origin) / 2)));
  }

  /**
   * Per vector, the logarithm of one plus each class's votes among the nearest 20; nearer ones
   * count more.
   */
  public List<float[]> votes(List<float[]> vectors, int[] tags, int classes) {
    return map(
        vectors,
        (index, closeness) -> {
          int[] voters =
              closest(closeness, VOTERS, other -> landmarks.tags()[other] != tags[index]);
          double[] votes = new double[classes];
          for (int place = 0; place < voters.length; place++) {
            votes[landmarks.labels()[voters[place]]] += 2.0 * (VOTERS - place) / VOTERS;
          }
          return Tensor.vector(classes, c -> Math.log1p(votes[c])).data();
        });
  }

  /** Per vector, the nearest landmark that is allowed for it, or -1. */
  List<Integer> first(List<float[]> vectors, IntFunction<IntPredicate> allowed) {
    return map(
        vectors,
        (index, closeness) ->
            Arrays.stream(closest(closeness, 1, allowed.apply(index))).findFirst().orElse(-1));
  }

  private <R> List<R> map(List<float[]> vectors, BiFunction<Integer, float[], R> action) {
    List<R> results = new ArrayList<>();
    for (List<float[]> batch : Batches.of(vectors, BATCH)) {
      compute
          .scoped(
              () ->
                  Tensor.of(
                      compute
                          .upload(Tensor.stack(batch, batch.get(0).length))
                          .matMul(columns)
                          .subi(halfSquares)))
          .rows()
          .forEach(closeness -> results.add(action.apply(results.size(), closeness)));
    }
    return results;
  }

  private static int[] closest(float[] closeness, int count, IntPredicate allowed) {
    int[] best = new int[count + 1];
    int found = 0;
    for (int other = 0; other < closeness.length; other++) {
      if ((found < count || closeness[other] > closeness[best[count - 1]]) && allowed.test(other)) {
        int place = found;
        for (; place > 0 && closeness[best[place - 1]] < closeness[other]; place--) {
          best[place] = best[place - 1];
        }
        best[place] = other;
        found = Math.min(count, found + 1);
      }
    }
    return Arrays.copyOf(best, found);
  }
}
