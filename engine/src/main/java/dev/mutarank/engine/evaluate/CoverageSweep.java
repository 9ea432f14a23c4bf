package dev.mutarank.engine.evaluate;

import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.sequence.Coverage;
import java.util.List;

/**
 * Neuron coverage at one threshold: the mean per step and the cumulative one, on right answers and
 * on mistakes.
 *
 * @param apfd of the order with the highest mean coverage first
 */
public record CoverageSweep(
    float threshold,
    double meanOnRight,
    double meanOnWrong,
    double unionOnRight,
    double unionOnWrong,
    double apfd) {
  /** Empty unless the inputs are sequences with a model. */
  static List<CoverageSweep> of(List<Labeled> inputs, Featurizer featurizer) {
    return Coverage.SWEEP.stream()
        .filter(threshold -> featurizer.names().contains(Coverage.at(Coverage.MEAN, threshold)))
        .map(
            threshold -> {
              int mean = featurizer.names().indexOf(Coverage.at(Coverage.MEAN, threshold));
              int union = featurizer.names().indexOf(Coverage.at(Coverage.UNION, threshold));
              return new CoverageSweep(
                  threshold,
                  average(inputs, mean, false),
                  average(inputs, mean, true),
                  average(inputs, union, false),
                  average(inputs, union, true),
                  Ordering.of(inputs, input -> input.values()[mean]).apfd());
            })
        .toList();
  }

  private static double average(List<Labeled> inputs, int feature, boolean wrong) {
    return inputs.stream()
        .filter(input -> input.wrong() == wrong)
        .mapToDouble(input -> input.features().values()[feature])
        .average()
        .orElseThrow();
  }
}
