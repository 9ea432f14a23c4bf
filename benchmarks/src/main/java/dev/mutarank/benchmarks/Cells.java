package dev.mutarank.benchmarks;

import dev.mutarank.engine.evaluate.Bootstrap;
import dev.mutarank.engine.evaluate.Estimate;
import dev.mutarank.engine.evaluate.Ordering;
import java.util.ArrayList;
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
        columnMeans(
            subjects.stream()
                .map(subject -> subject.bySeed().stream().mapToDouble(figure).toArray())
                .toList()));
  }

  static double[] columnMeans(List<double[]> rows) {
    return IntStream.range(0, rows.get(0).length)
        .mapToDouble(i -> rows.stream().mapToDouble(row -> row[i]).average().orElseThrow())
        .toArray();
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

  /** The share of mistakes in the head of the queue, and that in the head of confidence's. */
  static String head(List<Subject> subjects, int percent) {
    ToDoubleFunction<Ordering> precision = order -> order.precision(order.budget(percent));
    return "%.2f, %.2f"
        .formatted(
            overSeeds(subjects, result -> precision.applyAsDouble(result.ranked())).getMean(),
            overSeeds(subjects, result -> precision.applyAsDouble(result.confidence())).getMean());
  }

  static String worstGain(List<Subject> subjects) {
    return "%+.4f"
        .formatted(
            subjects.stream()
                .mapToDouble(subject -> overSeeds(List.of(subject), Trial.Result::gain).getMean())
                .min()
                .orElseThrow());
  }

  /** A data set's models and seeds share their test nodes, so they share each resample too. */
  static String gain(List<Subject> subjects) {
    List<double[]> draws = new ArrayList<>();
    for (Subject subject : subjects) {
      int seed = QualityBenchmark.DATASETS.indexOf(subject.dataset());
      for (Trial.Result result : subject.bySeed()) {
        draws.add(
            Bootstrap.of(result.ranked().size(), seed).gains(result.ranked(), result.confidence()));
      }
    }
    return interval(
        Estimate.of(overSeeds(subjects, Trial.Result::gain).getMean(), columnMeans(draws)));
  }

  static String interval(Estimate gain) {
    return "%+.4f (%+.4f to %+.4f)".formatted(gain.value(), gain.low(), gain.high());
  }
}
