package dev.mutarank.papers.selection;

import dev.mutarank.papers.selection.Clustering.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Hierarchical clustering with Ward's linkage. */
final class Ward {
  private Ward() {}

  private static final class Cluster {
    final List<Point> members;
    final Point centre;
    Cluster nearest = this;
    double cost;

    Cluster(List<Point> members) {
      this.members = members;
      centre = new Point(-1, Point.mean(members));
    }

    void findNearest(List<Cluster> all) {
      cost = Double.POSITIVE_INFINITY;
      for (Cluster other : all) {
        double added =
            centre.squaredDistance(other.centre.at())
                * members.size()
                * other.members.size()
                / (members.size() + other.members.size());
        if (!other.equals(this) && added < cost) {
          cost = added;
          nearest = other;
        }
      }
    }
  }

  /**
   * A merged cluster is never nearer to a third than both of its parts were, so only their
   * neighbours search again.
   */
  static List<List<Point>> merge(List<Point> points, int count) {
    List<Cluster> all =
        new ArrayList<>(points.stream().map(point -> new Cluster(List.of(point))).toList());
    all.forEach(cluster -> cluster.findNearest(all));
    while (all.size() > count) {
      Cluster first = Collections.min(all, Comparator.comparingDouble(cluster -> cluster.cost));
      List<Cluster> pair = List.of(first, first.nearest);
      all.removeAll(pair);
      Cluster merged =
          new Cluster(pair.stream().flatMap(cluster -> cluster.members.stream()).toList());
      all.add(merged);
      all.stream()
          .filter(cluster -> cluster.equals(merged) || pair.contains(cluster.nearest))
          .forEach(cluster -> cluster.findNearest(all));
    }
    return all.stream().map(cluster -> cluster.members).toList();
  }
}
