package dev.mutarank.papers.selection;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.select.Pick;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jgrapht.alg.connectivity.ConnectivityInspector;
import org.jgrapht.alg.scoring.BetweennessCentrality;
import org.jgrapht.alg.scoring.EigenvectorCentrality;
import org.jgrapht.alg.scoring.PageRank;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.SimpleGraph;

/**
 * Chooses a graph's most important nodes. All but HITS read each linked pair as one edge, and
 * distances stay within a connected component.
 */
enum Importance {
  DEGREE,
  ECCENTRICITY,
  CENTER,
  BETWEENNESS,
  EIGENVECTOR,
  PAGERANK,
  HITS;

  /** The three that walk from every node refuse more. */
  private static final int MOST_NODES = 20_000;

  private static final int ROUNDS = 100;

  /** Studies ask many times about one graph. */
  private static final Map<Edges, Map<Importance, double[]>> KNOWN = new WeakHashMap<>();

  List<Pick> pick(Candidates candidates, int budget) {
    Graph graph =
        candidates
            .graph()
            .orElseThrow(
                () ->
                    new BadInputException(
                        "this method is for the nodes of a graph; choose another"));
    double[] values;
    synchronized (KNOWN) {
      values =
          KNOWN
              .computeIfAbsent(graph.edges(), edges -> new EnumMap<>(Importance.class))
              .computeIfAbsent(this, one -> of(graph.edges()));
    }
    int sign = this == ECCENTRICITY || this == CENTER ? -1 : 1;
    return Pick.head(
        candidates.by(i -> sign * values[graph.nodes().number(candidates.features().get(i).id())]),
        budget);
  }

  /** Each node's value. */
  double[] of(Edges edges) {
    if (edges.nodes() > MOST_NODES && List.of(ECCENTRICITY, CENTER, BETWEENNESS).contains(this)) {
      throw new BadInputException(
          "this method is limited to graphs of 20,000 nodes; choose another");
    }
    Edges links = edges.links();
    SimpleGraph<Integer, DefaultEdge> graph = new SimpleGraph<>(DefaultEdge.class);
    IntStream.range(0, links.nodes()).forEach(graph::addVertex);
    links.forEach(graph::addEdge);
    IntToDoubleFunction value =
        switch (this) {
          case DEGREE -> graph::degreeOf;
          case ECCENTRICITY -> node -> eccentricity(links, node);
          case CENTER -> fromCentres(graph, links);
          case BETWEENNESS -> new BetweennessCentrality<>(graph)::getVertexScore;
          case EIGENVECTOR -> new EigenvectorCentrality<>(graph)::getVertexScore;
          case PAGERANK -> new PageRank<>(graph, 0.85, ROUNDS, 1e-9)::getVertexScore;
          case HITS -> authority(edges);
        };
    return IntStream.range(0, links.nodes()).mapToDouble(value).toArray();
  }

  private static IntToDoubleFunction fromCentres(
      SimpleGraph<Integer, DefaultEdge> graph, Edges links) {
    List<Integer> centres = new ArrayList<>();
    for (Set<Integer> component : new ConnectivityInspector<>(graph).connectedSets()) {
      TreeMap<Integer, List<Integer>> byReach =
          component.stream()
              .collect(
                  Collectors.groupingBy(
                      node -> eccentricity(links, node), TreeMap::new, Collectors.toList()));
      centres.addAll(byReach.firstEntry().getValue());
    }
    int[] distances = distances(links, centres);
    return node -> distances[node];
  }

  /**
   * JGraphT's own is infinite for every node of a graph in several parts, and keeps all pairs'
   * distances.
   */
  private static int eccentricity(Edges links, int node) {
    return Arrays.stream(distances(links, List.of(node))).max().orElseThrow();
  }

  /** From the nearest of {@code starts}; -1 where there is no way. */
  private static int[] distances(Edges links, List<Integer> starts) {
    int[] distances = new int[links.nodes()];
    Arrays.fill(distances, -1);
    IntArrayList reached = new IntArrayList(starts);
    starts.forEach(start -> distances[start] = 0);
    for (int next = 0; next < reached.size(); next++) {
      for (int other : links.targets(reached.getInt(next))) {
        if (distances[other] < 0) {
          distances[other] = distances[reached.getInt(next)] + 1;
          reached.add(other);
        }
      }
    }
    return distances;
  }

  /** JGraphT has no HITS. */
  private static IntToDoubleFunction authority(Edges edges) {
    double[] authority = new double[edges.nodes()];
    double[] hubs = new double[edges.nodes()];
    Arrays.fill(hubs, 1);
    for (int round = 0; round < ROUNDS; round++) {
      double total = Math.max(Double.MIN_NORMAL, Arrays.stream(hubs).sum());
      Arrays.setAll(
          authority,
          node ->
              Arrays.stream(edges.sources(node)).mapToDouble(other -> hubs[other]).sum() / total);
      Arrays.setAll(
          hubs,
          node -> Arrays.stream(edges.targets(node)).mapToDouble(other -> authority[other]).sum());
    }
    return node -> authority[node];
  }
}
