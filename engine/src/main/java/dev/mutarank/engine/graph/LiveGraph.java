package dev.mutarank.engine.graph;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * A graph that takes updates, each at the cost of the degrees that it touches. A node keeps its
 * number for good: a removed one stays behind with no edge and no feature. Not thread-safe.
 */
public final class LiveGraph {
  private static final FeatureRow EMPTY = FeatureRow.of(new float[0]);

  private final List<String> featureNames;
  private final List<String> ids;
  private final List<FeatureRow> features;
  private final Object2IntMap<String> numbers;
  private final Edges edges;
  private final Edges links;

  /** Edges that wait for a node, listed under both of their ends. */
  private final Map<String, Set<GraphUpdate.SetEdge>> waiting = new HashMap<>();

  private final Map<String, Integer> removed = new HashMap<>();
  private final Map<String, Integer> columns = new HashMap<>();

  public LiveGraph(Graph start) {
    featureNames = start.nodes().featureNames();
    ids = new ArrayList<>(start.nodes().ids());
    features = new ArrayList<>(start.nodes().features());
    edges = start.edges().copy();
    links = edges.links();
    numbers = start.nodes().copyOfNumbers();
    featureNames.forEach(name -> columns.putIfAbsent(name, columns.size()));
  }

  /** The node's number, or -1 where there is no such node now. */
  public int number(String id) {
    return numbers.getInt(id);
  }

  /** By number, with removed nodes. Like the lists and edges below, it follows updates. */
  public List<String> ids() {
    return Collections.unmodifiableList(ids);
  }

  public List<FeatureRow> features() {
    return Collections.unmodifiableList(features);
  }

  public Edges edges() {
    return edges;
  }

  /** The same as {@link Edges#links} of {@link #edges}. */
  public Edges links() {
    return links;
  }

  /** Applies the update, and names each node whose features or edges it is about. */
  public void apply(GraphUpdate update, IntConsumer touched) {
    if (update instanceof GraphUpdate.PutNode node) {
      put(node, touched);
    } else if (update instanceof GraphUpdate.SetEdge edge) {
      set(edge, touched);
    } else {
      remove(((GraphUpdate.RemoveNode) update).id(), touched);
    }
  }

  /** The graph as it is now, numbered anew. */
  public Graph snapshot() {
    List<String> present = ids.stream().filter(numbers::containsKey).toList();
    Nodes nodes =
        new Nodes(
            present, featureNames, present.stream().map(id -> features.get(number(id))).toList());
    return new Graph(
        nodes,
        Edges.collect(
            nodes.count(),
            visitor ->
                edges.forEach(
                    (from, to) ->
                        visitor.edge(nodes.number(ids.get(from)), nodes.number(ids.get(to))))));
  }

  private void put(GraphUpdate.PutNode update, IntConsumer touched) {
    String id = update.id();
    if (number(id) < 0) {
      Integer former = removed.remove(id);
      numbers.put(id, former == null ? append(id) : former.intValue());
    }
    float[] row = new float[featureNames.size()];
    // An update from before a change of bundle may name a feature that is gone.
    update
        .features()
        .forEach(
            (name, value) ->
                Optional.ofNullable(columns.get(name)).ifPresent(column -> row[column] = value));
    features.set(number(id), FeatureRow.of(row));
    touched.accept(number(id));
    waitingFor(id).forEach(edge -> set(edge, touched));
  }

  private int append(String id) {
    ids.add(id);
    features.add(EMPTY);
    edges.addNode();
    links.addNode();
    return ids.size() - 1;
  }

  private void set(GraphUpdate.SetEdge edge, IntConsumer touched) {
    stopWaiting(new GraphUpdate.SetEdge(edge.source(), edge.target(), true));
    int from = number(edge.source());
    int to = number(edge.target());
    if (from >= 0 && to >= 0) {
      edges.set(from, to, edge.present());
      boolean linked = from != to && (edges.has(from, to) || edges.has(to, from));
      links.set(from, to, linked);
      links.set(to, from, linked);
    } else if (edge.present()) {
      edge.nodes().forEach(id -> waiting.computeIfAbsent(id, key -> new HashSet<>()).add(edge));
    }
    IntStream.of(from, to).filter(node -> node >= 0).forEach(touched);
  }

  private void remove(String id, IntConsumer touched) {
    waitingFor(id).forEach(this::stopWaiting);
    int node = numbers.removeInt(id);
    if (node >= 0) {
      removed.put(id, node);
      touched.accept(node);
      Arrays.stream(links.sources(node)).forEach(touched);
      features.set(node, EMPTY);
      edges.isolate(node);
      links.isolate(node);
    }
  }

  private List<GraphUpdate.SetEdge> waitingFor(String id) {
    return List.copyOf(waiting.getOrDefault(id, Set.of()));
  }

  private void stopWaiting(GraphUpdate.SetEdge edge) {
    for (String id : edge.nodes()) {
      waiting.computeIfPresent(
          id, (key, others) -> others.remove(edge) && others.isEmpty() ? null : others);
    }
  }
}
