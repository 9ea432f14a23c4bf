package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** Puts each place of a vector in units of its spread. A gap counts as the mean. */
record Standard(float[] centre, float[] spread) {
  private static final double FURTHEST = 5;

  static Standard of(List<float[]> vectors) {
    List<SummaryStatistics> places =
        Stream.generate(SummaryStatistics::new).limit(vectors.get(0).length).toList();
    vectors.forEach(
        vector ->
            IntStream.range(0, vector.length)
                .filter(i -> Float.isFinite(vector[i]))
                .forEach(i -> places.get(i).addValue(vector[i])));
    return new Standard(
        Tensor.vector(places.size(), i -> places.get(i).getN() > 0 ? places.get(i).getMean() : 0)
            .data(),
        Tensor.vector(
                places.size(),
                i -> places.get(i).getN() > 1 ? places.get(i).getStandardDeviation() : 0)
            .data());
  }

  float[] apply(float[] vector) {
    return Tensor.vector(
            centre.length,
            i ->
                spread[i] > 0 && !Float.isNaN(vector[i])
                    ? Math.max(
                        -FURTHEST, Math.min(FURTHEST, ((double) vector[i] - centre[i]) / spread[i]))
                    : 0)
        .data();
  }
}
