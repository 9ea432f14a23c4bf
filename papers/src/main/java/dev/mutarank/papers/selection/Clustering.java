package dev.mutarank.papers.selection;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.select.Pick;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.apache.commons.math4.legacy.ml.clustering.Clusterable;
import org.apache.commons.math4.legacy.ml.clustering.KMeansPlusPlusClusterer;
import org.apache.commons.math4.legacy.ml.clustering.MiniBatchKMeansClusterer;
import org.apache.commons.math4.legacy.ml.distance.EuclideanDistance;

/**
 * Clusters the model's probabilities, one cluster per label. The most central member stands for
 * each, weighted by the cluster's size.
 */
enum Clustering {
  K_MEANS,
  K_MEANS_PLUS_PLUS,
  MINIBATCH_K_MEANS,
  GMM,
  HIERARCHICAL;

  /** More inputs than this, or than twice the budget, are sampled first. */
  private static final int MOST_POINTS = 5_000;

  private static final int ROUNDS = 30;
  private static final int BATCH = 256;

  /** Keeps equal probabilities apart, so that there are always enough different points. */
  private static final double JITTER = 1e-5;

  /** One input's probabilities. */
  record Point(int input, double[] at) implements Clusterable {
    @Override
    public double[] getPoint() {
      return at;
    }

    double squaredDistance(double[] other) {
      double sum = 0;
      for (int i = 0; i < at.length; i++) {
        sum += (at[i] - other[i]) * (at[i] - other[i]);
      }
      return sum;
    }

    static double[] mean(List<Point> points) {
      return IntStream.range(0, points.get(0).at.length)
          .mapToDouble(i -> points.stream().mapToDouble(point -> point.at[i]).sum() / points.size())
          .toArray();
    }
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace("_plus", "+").replace('_', '-');
  }

  List<Pick> pick(Candidates candidates, int budget, SplittableRandom random) {
    List<Point> points =
        Arrays.stream(Seeds.permutation(candidates.size(), random))
            .limit(Math.max(MOST_POINTS, 2L * budget))
            .mapToObj(i -> new Point(i, jittered(candidates.features().get(i), random)))
            .toList();
    List<List<Point>> clusters = new ArrayList<>(cluster(points, budget, random));
    clusters.removeIf(List::isEmpty);
    while (clusters.size() < budget) {
      clusters.sort(Comparator.comparing(List::size));
      List<Point> largest = clusters.remove(clusters.size() - 1);
      clusters.addAll(Batches.of(largest, (largest.size() + 1) / 2));
    }
    return clusters.stream()
        .map(
            members ->
                new Pick(mostCentral(members).input(), (double) members.size() / points.size()))
        .toList();
  }

  private static double[] jittered(Features features, SplittableRandom random) {
    return Arrays.stream(Scores.doubles(features.probabilities()))
        .map(p -> p + JITTER * random.nextDouble())
        .toArray();
  }

  private static Point mostCentral(List<Point> members) {
    double[] centre = Point.mean(members);
    return Collections.min(
        members, Comparator.comparingDouble(point -> point.squaredDistance(centre)));
  }

  /** The points come in random order. */
  private List<List<Point>> cluster(List<Point> points, int count, SplittableRandom random) {
    KMeansPlusPlusClusterer.EmptyClusterStrategy refill =
        KMeansPlusPlusClusterer.EmptyClusterStrategy.FARTHEST_POINT;
    EuclideanDistance distance = new EuclideanDistance();
    int batch = Math.min(points.size(), Math.max(BATCH, 3 * count));
    return switch (this) {
      case K_MEANS -> lloyd(points, count);
      case K_MEANS_PLUS_PLUS ->
          members(
              new KMeansPlusPlusClusterer<>(count, ROUNDS, distance, random::nextLong, refill),
              points);
      case MINIBATCH_K_MEANS ->
          members(
              new MiniBatchKMeansClusterer<>(
                  count, ROUNDS, batch, 1, batch, 5, distance, random::nextLong, refill),
              points);
      case GMM -> Mixture.fit(points, lloyd(points, count));
      case HIERARCHICAL -> Ward.merge(points, count);
    };
  }

  private static List<List<Point>> members(
      KMeansPlusPlusClusterer<Point> clusterer, List<Point> points) {
    return clusterer.cluster(points).stream().map(cluster -> cluster.getPoints()).toList();
  }

  /** From random centres, which the library does not offer. */
  private static List<List<Point>> lloyd(List<Point> points, int count) {
    List<List<Point>> clusters = points.stream().limit(count).map(List::of).toList();
    for (int round = 0; round < ROUNDS; round++) {
      List<double[]> centres = clusters.stream().map(Point::mean).toList();
      List<List<Point>> next =
          assign(points, centres.size(), (point, c) -> -point.squaredDistance(centres.get(c)));
      if (next.equals(clusters)) {
        break;
      }
      clusters = next;
    }
    return clusters;
  }

  /** Each point goes to the cluster that it fits best. Empty clusters are dropped. */
  static List<List<Point>> assign(
      List<Point> points, int count, ToDoubleBiFunction<Point, Integer> fit) {
    Map<Integer, List<Point>> clusters = new TreeMap<>();
    for (Point point : points) {
      int best = 0;
      double most = Double.NEGATIVE_INFINITY;
      for (int c = 0; c < count; c++) {
        double value = fit.applyAsDouble(point, c);
        best = value > most ? c : best;
        most = Math.max(most, value);
      }
      clusters.computeIfAbsent(best, key -> new ArrayList<>()).add(point);
    }
    return List.copyOf(clusters.values());
  }
}
