package dev.mutarank.benchmarks;

import dev.mutarank.engine.evaluate.Bootstrap;
import dev.mutarank.engine.evaluate.Estimate;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** The cells of the quality tables: means over subjects and seeds. */
final class Cells {
  private Cells() {}

  /** Per seed, the subjects' mean. */
  static DescriptiveStatistics overSeeds(
      List<Subject> subjects, ToDoubleFunction<Trial.Result> figure) {
    return new DescriptiveStatistics(
        IntStream.range(0, subjects.get(0).bySeed().size())
            .mapToDouble(
                seed ->
                    subjects.stream()
                        .map(subject -> subject.bySeed().get(seed))
                        .mapToDouble(figure)
                        .average()
                        .orElseThrow())
            .toArray());
  }

  static String apfd(List<Subject> subjects) {
    DescriptiveStatistics seeds = overSeeds(subjects, result -> result.ranked().apfd());
    return "%.4f".formatted(seeds.getMean())
        + (seeds.getN() > 1 ? " ± %.4f".formatted(seeds.getStandardDeviation()) : "");
  }

  static String confidence(List<Subject> subjects) {
    return "%.4f".formatted(overSeeds(subjects, result -> result.confidence().apfd()).getMean());
  }

  static String ceiling(List<Subject> subjects) {
    return "%.4f".formatted(overSeeds(subjects, result -> result.ranked().ceiling()).getMean());
  }

  static String calibration(List<Subject> subjects) {
    return "%.3f"
        .formatted(overSeeds(subjects, result -> result.ranked().calibrationError()).getMean());
  }

  /** A data set's models and seeds share their test nodes, so they share each resample too. */
  static String gain(List<Subject> subjects) {
    List<double[]> draws =
        subjects.stream()
            .flatMap(
                subject ->
                    subject.bySeed().stream()
                        .map(
                            result ->
                                Bootstrap.of(
                                        result.ranked().size(),
                                        QualityBenchmark.DATASETS.indexOf(subject.dataset()))
                                    .gains(result.ranked(), result.confidence())))
            .toList();
    double[] means =
        IntStream.range(0, draws.get(0).length)
            .mapToDouble(
                draw -> draws.stream().mapToDouble(gains -> gains[draw]).average().orElseThrow())
            .toArray();
    Estimate gain =
        Estimate.of(
            overSeeds(subjects, result -> result.ranked().apfd() - result.confidence().apfd())
                .getMean(),
            means);
    return "%+.4f (%+.4f to %+.4f)".formatted(gain.value(), gain.low(), gain.high());
  }
}
