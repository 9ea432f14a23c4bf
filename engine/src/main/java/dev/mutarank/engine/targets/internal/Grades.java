package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.Seeds;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.ml.clustering.DoublePoint;
import org.apache.commons.math3.ml.clustering.KMeansPlusPlusClusterer;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.util.MathArrays;

/**
 * Sorts labels into a few groups of similar ones, so that any kind's mutants can learn them as
 * classes.
 */
final class Grades {

  private static final int LABELS_EACH = 25;
  private static final int MOST_CLUSTERED = 5_000;
  private static final int ROUNDS = 30;

  private final Targets targets;
  private final List<double[]> centres;
  private final Map<String, String> known = new HashMap<>();

  Grades(Targets targets, List<String> labels, long seed) {
    this.targets = targets;
    List<DoublePoint> points =
        Seeds.sample(labels, MOST_CLUSTERED, Seeds.stream(seed, "grades")).stream()
            .map(label -> new DoublePoint(targets.place(label)))
            .toList();
    int count =
        Math.min(
            Set.copyOf(points).size(), Math.min(targets.mostGrades(), labels.size() / LABELS_EACH));
    centres =
        new KMeansPlusPlusClusterer<DoublePoint>(
                count, ROUNDS, new EuclideanDistance(), new Well19937c(seed))
            .cluster(points).stream().map(cluster -> cluster.getCenter().getPoint()).toList();
  }

  /** The name of the label's grade. */
  String of(String label) {
    return known.computeIfAbsent(label, key -> nearest(targets.place(key)));
  }

  private String nearest(double[] place) {
    return "grade "
        + IntStream.range(0, centres.size())
            .boxed()
            .min(
                Comparator.comparingDouble(grade -> MathArrays.distance(centres.get(grade), place)))
            .orElseThrow();
  }
}
