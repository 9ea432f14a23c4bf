package dev.mutarank.engine.edge.internal;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.Nodes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A graph whose edges have ids. It finds a node's edges in either direction. Thread-safe. */
final class EdgeGraph {
  /** Stands for an edge that the graph does not have. */
  static final int NEW = -1;

  private static final int MOST_PARALLEL = 256;
  private static final String NODES = "edge/nodes.bin";
  private static final String EDGES = "edge/edges.json";

  private final Nodes nodes;
  private final EdgeList edges;
  private final Map<String, Integer> numbers = new HashMap<>();

  /** Per node, its edges in the order of their other ends. */
  private final int[][] incident;

  /** Edge {@code i} runs from the node {@code sources[i]} to {@code targets[i]}. */
  record EdgeList(List<String> ids, int[] sources, int[] targets) {}

  /** Two nodes, and the number of the edge between them that is meant, or {@link #NEW}. */
  record Ends(int source, int target, int edge) {}

  /** A common neighbour, and its first edge to each end. */
  record Triangle(int node, int toSource, int toTarget) {}

  EdgeGraph(Nodes nodes, EdgeList edges) {
    this.nodes = nodes;
    this.edges = edges;
    List<IntArrayList> lists = Stream.generate(IntArrayList::new).limit(nodes.count()).toList();
    for (int edge = 0; edge < size(); edge++) {
      numbers.put(id(edge), edge);
      lists.get(source(edge)).add(edge);
      if (source(edge) != target(edge)) {
        lists.get(target(edge)).add(edge);
      }
    }
    incident = new int[nodes.count()][];
    for (int node = 0; node < incident.length; node++) {
      int own = node;
      incident[node] = lists.get(node).toIntArray();
      IntArrays.mergeSort(incident[node], (a, b) -> otherEnd(a, own) - otherEnd(b, own));
    }
  }

  static EdgeGraph read(ArchiveReader archive) {
    return new EdgeGraph(archive.read(NODES, Graph::read).nodes(), readEdges(archive));
  }

  static EdgeList readEdges(ArchiveReader archive) {
    return archive.readJson(EDGES, EdgeList.class);
  }

  void write(ArchiveWriter archive) throws IOException {
    archive.add(NODES, new Graph(nodes, new Edges(nodes.count(), new int[0], new int[0]))::write);
    archive.addJson(EDGES, edges);
  }

  Nodes nodes() {
    return nodes;
  }

  int size() {
    return edges.ids.size();
  }

  String id(int edge) {
    return edges.ids.get(edge);
  }

  /** The edge's number, or {@link #NEW}. */
  int number(String id) {
    return numbers.getOrDefault(id, NEW);
  }

  int source(int edge) {
    return edges.sources[edge];
  }

  int target(int edge) {
    return edges.targets[edge];
  }

  Ends ends(int edge) {
    return new Ends(source(edge), target(edge), edge);
  }

  int otherEnd(int edge, int node) {
    return source(edge) == node ? target(edge) : source(edge);
  }

  /** Do not change the array. */
  int[] edgesOf(int node) {
    return incident[node];
  }

  /** How many edges one of the ends has besides the one between them. */
  int otherEdges(int end, Ends ends) {
    return incident[end].length - (ends.edge == NEW ? 0 : 1);
  }

  /** The first few other edges that join the same two nodes, in either direction. */
  IntStream parallel(Ends ends) {
    int[] own = incident[ends.source];
    return Arrays.stream(
            own, firstTo(ends.source, ends.target), firstTo(ends.source, ends.target + 1))
        .filter(edge -> edge != ends.edge)
        .limit(MOST_PARALLEL);
  }

  /** It walks the end with fewer edges, so that a hub costs little. */
  List<Triangle> triangles(Ends ends) {
    boolean fromSource = incident[ends.source].length <= incident[ends.target].length;
    int near = fromSource ? ends.source : ends.target;
    int far = fromSource ? ends.target : ends.source;
    List<Triangle> found = new ArrayList<>();
    for (int at = 0;
        at < incident[near].length;
        at = firstTo(near, otherEnd(incident[near][at], near) + 1)) {
      int edge = incident[near][at];
      int node = otherEnd(edge, near);
      int place = firstTo(far, node);
      boolean common = place < incident[far].length && otherEnd(incident[far][place], far) == node;
      if (common && near != far && node != near && node != far) {
        int other = incident[far][place];
        found.add(new Triangle(node, fromSource ? edge : other, fromSource ? other : edge));
      }
    }
    return found;
  }

  /** The place among a node's edges of the first whose other end is {@code other} or later. */
  private int firstTo(int node, int other) {
    int low = 0;
    int high = incident[node].length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (otherEnd(incident[node][middle], node) < other) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
