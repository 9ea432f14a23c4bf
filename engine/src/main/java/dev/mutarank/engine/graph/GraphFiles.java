package dev.mutarank.engine.graph;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.graph.internal.EdgeTable;
import dev.mutarank.engine.graph.internal.NodeTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads a graph folder: {@code nodes.csv} and {@code edges.csv}, either of which may be gzipped.
 *
 * @param edges an edge list to read in place of the folder's own
 * @param undirected whether to join each linked pair in both directions
 * @param ignoredColumns columns of the node file that are not features
 */
public record GraphFiles(Optional<Path> edges, boolean undirected, List<String> ignoredColumns) {
  public static final GraphFiles AS_THEY_ARE = new GraphFiles(Optional.empty(), false, List.of());

  /** Reads the folder; every other column of the node file is a feature, in file order. */
  public Graph read(Path folder, Progress progress) {
    return read(folder, List.of(), progress);
  }

  /** Reads the folder, taking {@code featureNames} by name; an empty list takes all columns. */
  public Graph read(Path folder, List<String> featureNames, Progress progress) {
    Nodes nodes = readNodes(folder, featureNames, progress);
    return new Graph(nodes, readEdges(edgeFile(folder), nodes, progress));
  }

  /** The folder's table of edges, or the one that replaces it. */
  public Path edgeFile(Path folder) {
    return edges.orElseGet(() -> find(folder, "edges"));
  }

  /** The same nodes with the replacement edges, if there are any. */
  public Graph rewire(Graph graph, Progress progress) {
    Edges wired =
        edges
            .map(file -> readEdges(file, graph.nodes(), progress))
            .orElseGet(() -> undirected ? graph.edges().undirected() : graph.edges());
    return new Graph(graph.nodes(), wired);
  }

  /** Whether the path is a folder, and is not one table in Parquet parts. */
  public static boolean mayBeOne(Path path) {
    return Files.isDirectory(path) && !CsvFile.isFolderOfParts(path);
  }

  /** The files that {@link #read} reads. */
  public List<Path> sources(Path folder) {
    return List.of(nodeFile(folder), edgeFile(folder));
  }

  /** The ids of the folder's nodes, without their features. */
  public static List<String> readIds(Path folder) {
    CsvFile file = CsvFile.open(nodeFile(folder), IdFile.ID_COLUMNS);
    OptionalInt idColumn = IdFile.idColumn(file);
    Set<String> ids = new LinkedHashSet<>();
    file.forEach(row -> NodeTable.addId(row, idColumn, ids));
    return List.copyOf(ids);
  }

  /** Writes a graph as {@link #read} takes it. */
  public static void write(Graph graph, Path folder) {
    Nodes nodes = graph.nodes();
    int width = nodes.featureNames().size();
    CsvOutput.write(
        folder.resolve("nodes.csv"),
        Stream.concat(Stream.of("id"), nodes.featureNames().stream()).toList(),
        IntStream.range(0, nodes.count())
            .mapToObj(
                node -> {
                  List<String> cells = new ArrayList<>(List.of(nodes.ids().get(node)));
                  for (float value : nodes.features().get(node).dense(width)) {
                    cells.add(value == 0 ? "0" : Float.toString(value));
                  }
                  return cells;
                }));
    writeEdges(graph, folder.resolve("edges.csv"));
  }

  public static void writeEdges(Graph graph, Path file) {
    List<String> ids = graph.nodes().ids();
    Stream.Builder<List<String>> rows = Stream.builder();
    graph.edges().forEach((from, to) -> rows.add(List.of(ids.get(from), ids.get(to))));
    CsvOutput.write(file, List.of("source", "target"), rows.build());
  }

  /** The folder's table of nodes. */
  public static Path nodeFile(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new BadInputException(
          folder
              + (Files.exists(folder) ? " is not a folder" : " does not exist")
              + "; name the folder that holds nodes.csv and edges.csv");
    }
    return find(folder, "nodes");
  }

  private static Path find(Path folder, String name) {
    return Stream.of(".csv", ".csv.gz", ".tsv", ".tsv.gz")
        .map(ending -> folder.resolve(name + ending))
        .filter(Files::exists)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    folder + " has no " + name + ".csv or " + name + ".csv.gz; add it"));
  }

  private Nodes readNodes(Path folder, List<String> wanted, Progress progress) {
    Nodes nodes = NodeTable.open(nodeFile(folder), ignoredColumns, wanted, progress).nodes();
    if (nodes.count() == 0 || nodes.featureNames().isEmpty()) {
      throw new BadInputException(
          nodeFile(folder) + " needs at least one node and one feature column");
    }
    return nodes;
  }

  private Edges readEdges(Path path, Nodes nodes, Progress progress) {
    EdgeTable table = EdgeTable.open(path);
    CsvFile file = table.file();
    if (file.column(List.of("weight", "edge_weight")).isPresent()) {
      progress.warn(path + " has edge weights, which are not used; every edge counts once");
    }
    Edges read =
        Edges.collect(
            nodes.count(),
            visitor ->
                file.forEach(
                    row ->
                        visitor.edge(
                            endpoint(row, table.source(), nodes),
                            endpoint(row, table.target(), nodes))));
    if (undirected) {
      return read.undirected();
    }
    if (read.oneWayCount() > 0.9 * read.count()) {
      progress.warn(
          path + " lists its edges in one direction only; if the model saw both, add --undirected");
    }
    return read;
  }

  private static int endpoint(CsvFile.Row row, int column, Nodes nodes) {
    String id = IdFile.id(row, column);
    int number = nodes.number(id);
    if (number < 0) {
      throw row.fault(EdgeTable.unknownNode(id));
    }
    return number;
  }
}
