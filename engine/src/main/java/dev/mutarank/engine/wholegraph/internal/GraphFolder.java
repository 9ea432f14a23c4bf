package dev.mutarank.engine.wholegraph.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.internal.EdgeTable;
import dev.mutarank.engine.graph.internal.NodeTable;
import dev.mutarank.engine.graph.internal.SmallGraph;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads the whole graphs in a folder. The nodes that share a value in the column {@code graph} are
 * one. If the edges have that column too, each graph may number its nodes afresh.
 */
final class GraphFolder {
  static final List<String> GRAPH_COLUMNS = List.of("graph", "graph_id");

  private final NodeTable nodes;
  private final int graphOfNode;
  private final EdgeTable edges;
  private final OptionalInt graphOfEdge;
  private final Consumer<BadInputException> onBadRow;
  private final Map<String, Builder> graphs = new LinkedHashMap<>();
  private final Map<NodeKey, Place> places = new HashMap<>();
  private int nodeRows;

  /** The graphs by id, in the order of the file. */
  record Content(List<String> featureNames, Map<String, SmallGraph> graphs) {}

  /** The graph is empty where ids count through the whole file. */
  private record NodeKey(String graph, String id) {}

  private record Place(Builder graph, int node) {}

  private static final class Builder {
    final String id;
    final List<FeatureRow> features = new ArrayList<>();
    final IntArrayList from = new IntArrayList();
    final IntArrayList to = new IntArrayList();
    boolean broken;

    Builder(String id) {
      this.id = id;
    }

    SmallGraph build() {
      return new SmallGraph(
          features, new Edges(features.size(), from.toIntArray(), to.toIntArray()));
    }
  }

  private GraphFolder(
      NodeTable nodes, int graphOfNode, EdgeTable edges, Consumer<BadInputException> onBadRow) {
    this.nodes = nodes;
    this.graphOfNode = graphOfNode;
    this.edges = edges;
    this.onBadRow = onBadRow;
    graphOfEdge = edges.file().column(GRAPH_COLUMNS);
  }

  /**
   * Takes the {@code wanted} features, or all if none are named. Where bad rows are skipped, each
   * takes its whole graph with it.
   */
  static Content read(
      Path folder, GraphFiles files, List<String> wanted, TableFiles tables, Progress progress) {
    Path path = GraphFiles.nodeFile(folder);
    CsvFile file = CsvFile.open(path, IdFile.ID_COLUMNS);
    int graphColumn =
        file.column(GRAPH_COLUMNS)
            .orElseThrow(
                () ->
                    new BadInputException(
                        path + " has no column 'graph'; add it, with the id of each node's graph"));
    List<String> ignored = new ArrayList<>(files.ignoredColumns());
    ignored.add(file.header().get(graphColumn));
    tables
        .labelColumn()
        .filter(name -> file.column(List.of(name)).isPresent())
        .ifPresent(ignored::add);
    GraphFolder reader =
        new GraphFolder(
            NodeTable.open(path, ignored, wanted, progress),
            graphColumn,
            EdgeTable.open(files.edgeFile(folder)),
            tables.onBadRow());
    if (reader.edges.file().column(List.of("weight", "edge_weight")).isPresent()) {
      progress.warn(
          files.edgeFile(folder) + " has edge weights, which are not used; every edge counts once");
    }
    Map<String, SmallGraph> graphs = reader.readAll(files.undirected());
    if (graphs.isEmpty()) {
      throw new BadInputException(path + " has no graph that can be read; add a row for each node");
    }
    return new Content(reader.nodes.featureNames(), graphs);
  }

  /** The values of the column {@code graph}, or none if there is no such column. */
  static Set<String> graphIds(Path folder) {
    CsvFile file = CsvFile.open(GraphFiles.nodeFile(folder), IdFile.ID_COLUMNS);
    Set<String> ids = new HashSet<>();
    file.column(GRAPH_COLUMNS).ifPresent(column -> file.forEach(row -> ids.add(row.name(column))));
    return ids;
  }

  /** Whether an edge joins nodes with different values in the column {@code graph}. */
  static boolean isOneGraph(Path folder, GraphFiles files) {
    CsvFile file = CsvFile.open(GraphFiles.nodeFile(folder), IdFile.ID_COLUMNS);
    EdgeTable edges = EdgeTable.open(files.edgeFile(folder));
    if (edges.file().column(GRAPH_COLUMNS).isPresent()) {
      return false;
    }
    int column = file.column(GRAPH_COLUMNS).orElseThrow();
    OptionalInt id = IdFile.idColumn(file);
    Map<String, String> graphOf = new HashMap<>();
    file.forEach(
        row ->
            graphOf.put(
                id.isPresent() ? row.name(id.getAsInt()) : String.valueOf(graphOf.size()),
                row.name(column)));
    AtomicBoolean joined = new AtomicBoolean();
    edges
        .file()
        .forEach(
            row -> {
              String from = graphOf.get(row.name(edges.source()));
              String to = graphOf.get(row.name(edges.target()));
              joined.compareAndSet(false, from != null && to != null && !from.equals(to));
            });
    return joined.get();
  }

  private Map<String, SmallGraph> readAll(boolean undirected) {
    nodes.file().forEach(this::addNode);
    edges.file().forEach(this::addEdge);
    requireEdgesSpread();
    Map<String, SmallGraph> sound = new LinkedHashMap<>();
    graphs.values().stream()
        .filter(graph -> !graph.broken)
        .forEach(
            graph -> sound.put(graph.id, undirected ? graph.build().undirected() : graph.build()));
    return sound;
  }

  /**
   * Where each graph counts its nodes from 0 and nothing says so, all edges land in the first
   * graph.
   */
  private void requireEdgesSpread() {
    List<Builder> larger =
        graphs.values().stream().filter(graph -> graph.features.size() > 1).toList();
    if (graphOfEdge.isEmpty()
        && larger.size() > 2
        && !larger.get(0).from.isEmpty()
        && larger.stream().skip(1).allMatch(graph -> graph.from.isEmpty())) {
      throw new BadInputException(
          "all edges lie in the graph %s, and none in the others; if each graph numbers its own nodes, add the column 'graph' to the edges"
              .formatted(quote(larger.get(0).id)));
    }
  }

  /**
   * A node without a graph or an id stops the reading, since any graph may be the one that lacks
   * it.
   */
  private void addNode(CsvFile.Row row) {
    Builder graph = graphs.computeIfAbsent(IdFile.id(row, graphOfNode), Builder::new);
    int number = graphOfEdge.isPresent() ? graph.features.size() : nodeRows++;
    String id =
        nodes.idColumn().isPresent()
            ? IdFile.id(row, nodes.idColumn().getAsInt())
            : String.valueOf(number);
    NodeKey key = new NodeKey(graphOfEdge.isPresent() ? graph.id : "", id);
    if (places.putIfAbsent(key, new Place(graph, graph.features.size())) != null) {
      throw row.fault(
          NodeTable.listedTwice(id)
              + (graphOfEdge.isPresent()
                  ? ""
                  : ", or if each graph numbers its own nodes, add the column 'graph' to the edges"));
    }
    try {
      graph.features.add(nodes.features(row));
    } catch (BadInputException e) {
      graph.features.add(FeatureRow.of(new float[0]));
      refuse(e, graph);
    }
    checkSize(graph, row);
  }

  private void addEdge(CsvFile.Row row) {
    String graph = graphOfEdge.isPresent() ? IdFile.id(row, graphOfEdge.getAsInt()) : "";
    String source = row.name(edges.source());
    String target = row.name(edges.target());
    Place from = places.get(new NodeKey(graph, source));
    Place to = places.get(new NodeKey(graph, target));
    if (from == null || to == null) {
      refuse(
          row.fault(EdgeTable.unknownNode(from == null ? source : target)),
          Stream.concat(
                  Stream.of(from, to).filter(Objects::nonNull).map(Place::graph),
                  Stream.ofNullable(graphs.get(graph)))
              .toArray(Builder[]::new));
    } else if (!from.graph.id.equals(to.graph.id)) {
      refuse(
          row.fault(
              "the edge joins graph %s to graph %s; remove it, or correct the column 'graph' of its nodes"
                  .formatted(quote(from.graph.id), quote(to.graph.id))),
          from.graph,
          to.graph);
    } else {
      from.graph.from.add(from.node);
      from.graph.to.add(to.node);
      checkSize(from.graph, row);
    }
  }

  private void checkSize(Builder graph, CsvFile.Row row) {
    try {
      if (!graph.broken) {
        GraphJson.checkSize(graph.features.size(), graph.from.size());
      }
    } catch (BadInputException e) {
      refuse(row.fault(String.valueOf(e.getMessage())), graph);
    }
  }

  private void refuse(BadInputException fault, Builder... owners) {
    onBadRow.accept(fault);
    Arrays.stream(owners).forEach(graph -> graph.broken = true);
  }
}
