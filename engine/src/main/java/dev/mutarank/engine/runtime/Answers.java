package dev.mutarank.engine.runtime;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Splits a network's outputs by input. */
final class Answers {
  private Answers() {}

  static List<Classifier.Answer> of(int inputs, Tensor scores, Optional<Tensor> hidden) {
    if (scores.data().length == 0 || scores.data().length % inputs != 0) {
      throw new BadInputException(
          "the model gives the shape %s for %d inputs; export one that gives a score per class"
              .formatted(Arrays.toString(scores.shape()), inputs));
    }
    Tensor byInput = scores.reshape(inputs, scores.data().length / inputs);
    Optional<Tensor> usable =
        hidden
            .filter(values -> values.shape().length >= 2 && values.shape()[0] == inputs)
            .map(Answers::pooled);
    return IntStream.range(0, inputs)
        .mapToObj(
            i ->
                new Classifier.Answer(
                    byInput.row(i), usable.map(values -> values.row(i)).orElse(new float[0])))
        .toList();
  }

  /** Maps are averaged over their positions. */
  private static Tensor pooled(Tensor hidden) {
    int[] shape = hidden.shape();
    if (shape.length != 4) {
      return hidden;
    }
    int area = shape[2] * shape[3];
    return Tensor.vector(
            shape[0] * shape[1],
            map ->
                IntStream.range(map * area, (map + 1) * area)
                        .mapToDouble(i -> hidden.data()[i])
                        .sum()
                    / area)
        .reshape(shape[0], shape[1]);
  }
}
