package dev.mutarank.engine.sequence;

import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;

/** What a recurrent classifier's head reads. */
public enum Readout {
  /** The last step's output: {@code out[:, -1]}. */
  LAST,
  /** Each direction's final state, {@code h_n}; with one direction it is the same. */
  FINAL,
  MEAN,
  MAX;

  /**
   * {@code steps} are the top layer's outputs, of which the last {@code backward} values run
   * backward.
   */
  float[] of(List<float[]> steps, int backward) {
    float[] last = steps.get(steps.size() - 1);
    return switch (this) {
      case LAST -> last;
      case FINAL ->
          Tensor.vector(last.length, i -> i < last.length - backward ? last[i] : steps.get(0)[i])
              .data();
      case MEAN -> Vectors.mean(steps);
      case MAX ->
          Tensor.vector(
                  last.length, i -> steps.stream().mapToDouble(step -> step[i]).max().orElseThrow())
              .data();
    };
  }
}
