package dev.mutarank.engine.novelty;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A fixed sample of labeled embeddings, among which an input is placed.
 *
 * @param tags tell an input that is itself a landmark, which must not count as its own neighbour
 */
public record Landmarks(List<float[]> vectors, int[] labels, int[] tags) {
  /** A float holds a tag exactly. */
  private static final int TAG_BITS = 24;

  public static int tag(long signature) {
    return (int) (signature >>> (Long.SIZE - TAG_BITS));
  }

  /** Reads what {@link #putInto} stored. */
  public static Optional<Landmarks> from(Map<String, Tensor> stored) {
    Map<String, Tensor> own = Tensor.under("landmarks/", stored);
    return Optional.ofNullable(own.get("vectors"))
        .map(vectors -> new Landmarks(vectors.rows(), whole(own, "labels"), whole(own, "tags")));
  }

  public void putInto(Map<String, Tensor> stored) {
    stored.put("landmarks/vectors", Tensor.stack(vectors, vectors.get(0).length));
    stored.put("landmarks/labels", Tensor.vector(labels.length, i -> labels[i]));
    stored.put("landmarks/tags", Tensor.vector(tags.length, i -> tags[i]));
  }

  private static int[] whole(Map<String, Tensor> stored, String name) {
    float[] values = requireNonNull(stored.get(name)).data();
    return IntStream.range(0, values.length).map(i -> (int) values[i]).toArray();
  }
}
