package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.internal.Drawing;
import dev.mutarank.engine.graph.internal.SmallGraph;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;

/** Draws a whole graph so that distances on the page are like those along its edges. */
final class GraphDrawing {
  /** In edges; it keeps a graph of two nodes from filling the page. */
  private static final double SHORTEST_SIDE = 6;

  private static final int MOST_DOTS = 200;
  private static final int MOST_LINES = 1_500;
  private static final int SWEEPS = 30;

  private GraphDrawing() {}

  /** Of a large graph it draws the nodes nearest to the first. */
  static Drawing of(SmallGraph graph, List<String> featureNames) {
    Edges links = graph.edges().links();
    int[] fromFirst = distances(links, 0);
    int[] shown =
        IntStream.range(0, graph.size())
            .boxed()
            .sorted(Comparator.comparing(node -> fromFirst[node]))
            .limit(MOST_DOTS)
            .mapToInt(Integer::intValue)
            .toArray();
    Edges among = among(shown, links);
    double[][] places = layOut(among);
    List<Drawing.Dot> dots =
        IntStream.range(0, shown.length)
            .mapToObj(i -> dot(shown[i], places[i], graph, featureNames))
            .toList();
    List<Drawing.Line> lines = new ArrayList<>();
    among.forEach(
        (from, to) -> {
          if (from < to && lines.size() < MOST_LINES) {
            lines.add(new Drawing.Line(from, to, "", false));
          }
        });
    boolean partial = dots.size() < graph.size() || 2L * lines.size() < links.count();
    return new Drawing(
        Drawing.count(graph.size(), "node")
            + " and "
            + Drawing.count(links.count() / 2, "link")
            + (partial ? "; some are shown" : ""),
        dots,
        lines);
  }

  /**
   * A node whose only feature is a 1, such as an atom's element, has the colour of that feature.
   */
  private static Drawing.Dot dot(int node, double[] place, SmallGraph graph, List<String> names) {
    FeatureRow row = graph.features().get(node);
    String features = Drawing.describe(row, names);
    return new Drawing.Dot(
        (float) place[0],
        (float) place[1],
        "",
        "Node " + node + (features.isEmpty() ? "" : ": " + features),
        row.columns().length == 1 && row.values()[0] == 1 ? features : "",
        false);
  }

  private static Edges among(int[] nodes, Edges links) {
    return Edges.collect(
        nodes.length,
        visitor -> {
          for (int pair = 0; pair < nodes.length * nodes.length; pair++) {
            if (links.has(nodes[pair / nodes.length], nodes[pair % nodes.length])) {
              visitor.edge(pair / nodes.length, pair % nodes.length);
            }
          }
        });
  }

  /** Nodes that cannot be reached count as one edge further than the farthest that can. */
  private static int[] distances(Edges links, int start) {
    int[] distances = new int[links.nodes()];
    Arrays.fill(distances, -1);
    distances[start] = 0;
    IntArrayList reached = IntArrayList.of(start);
    for (int next = 0; next < reached.size(); next++) {
      for (int other : links.targets(reached.getInt(next))) {
        if (distances[other] < 0) {
          distances[other] = distances[reached.getInt(next)] + 1;
          reached.add(other);
        }
      }
    }
    int beyond = distances[reached.getInt(reached.size() - 1)] + 1;
    return Arrays.stream(distances).map(distance -> distance < 0 ? beyond : distance).toArray();
  }

  /** Moves pairs of nodes towards their distance, in random order and by ever smaller steps. */
  private static double[][] layOut(Edges links) {
    int count = links.nodes();
    int[][] distances = new int[count][];
    Arrays.setAll(distances, node -> distances(links, node));
    SplittableRandom random = Seeds.stream(0, "drawing");
    double[][] places = new double[count][];
    Arrays.setAll(places, node -> random.doubles(2).toArray());
    double longest = Arrays.stream(distances).flatMapToInt(Arrays::stream).max().orElseThrow() + 1;
    int[] pairs = Seeds.permutation(count * count, random);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      double step =
          longest * longest * Math.pow(0.05 / (longest * longest), sweep / (SWEEPS - 1.0));
      for (int pair : pairs) {
        int a = pair / count;
        int b = pair % count;
        if (a < b) {
          pull(places[a], places[b], Math.max(distances[a][b], distances[b][a]), step);
        }
      }
    }
    return fitted(places);
  }

  private static void pull(double[] a, double[] b, double distance, double step) {
    double now = Math.max(1e-9, Math.hypot(a[0] - b[0], a[1] - b[1]));
    double share = Math.min(1, step / (distance * distance)) * (now - distance) / (2 * now);
    for (int axis = 0; axis < 2; axis++) {
      double move = share * (a[axis] - b[axis]);
      a[axis] -= move;
      b[axis] += move;
    }
  }

  /** Turned to lie along its longer side, and scaled alike on both axes to run from 0 to 1. */
  private static double[][] fitted(double[][] places) {
    double meanX = Arrays.stream(places).mapToDouble(one -> one[0]).average().orElseThrow();
    double meanY = Arrays.stream(places).mapToDouble(one -> one[1]).average().orElseThrow();
    List<Complex> centred =
        Arrays.stream(places).map(one -> new Complex(one[0] - meanX, one[1] - meanY)).toList();
    double tilt =
        centred.stream()
                .map(one -> one.multiply(one))
                .reduce(Complex.ZERO, Complex::add)
                .getArgument()
            / 2;
    List<Complex> turned =
        centred.stream().map(new Complex(Math.cos(tilt), -Math.sin(tilt))::multiply).toList();
    DoubleSummaryStatistics xs = turned.stream().mapToDouble(Complex::getReal).summaryStatistics();
    DoubleSummaryStatistics ys =
        turned.stream().mapToDouble(Complex::getImaginary).summaryStatistics();
    double side =
        Math.max(SHORTEST_SIDE, Math.max(xs.getMax() - xs.getMin(), ys.getMax() - ys.getMin()));
    return turned.stream()
        .map(
            one ->
                new double[] {
                  (one.getReal() - xs.getMin()) / side, (one.getImaginary() - ys.getMin()) / side
                })
        .toArray(double[][]::new);
  }
}
