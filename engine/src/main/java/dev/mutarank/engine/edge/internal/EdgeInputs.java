package dev.mutarank.engine.edge.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.files.JsonLines;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.graph.internal.EdgeTable;
import dev.mutarank.engine.graph.internal.NodeTable;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.schemas.internal.Names;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads edges from a user's files and from a stream's records. */
final class EdgeInputs {
  private static final String SOURCE = "source";
  private static final String TARGET = "target";

  private EdgeInputs() {}

  static TableFiles.Table open(Path file, TableFiles files) {
    return files.open(file, EdgeTable.END_COLUMNS);
  }

  /** The graph in a folder. An edge that cannot be read goes to the handler of bad rows. */
  static EdgeGraph graph(Path folder, GraphFiles files, TableFiles tables, Progress progress) {
    Nodes nodes =
        NodeTable.open(GraphFiles.nodeFile(folder), files.ignoredColumns(), List.of(), progress)
            .nodes();
    Path file = files.edgeFile(folder);
    TableFiles.Table table = open(file, tables);
    tables.check(table, file, progress);
    EdgeTable columns = EdgeTable.of(table.file());
    List<String> ids = new ArrayList<>();
    IntArrayList sources = new IntArrayList();
    IntArrayList targets = new IntArrayList();
    table.forEach(
        (id, row) -> {
          try {
            int source = node(row.name(columns.source()), SOURCE, nodes);
            targets.add(node(row.name(columns.target()), TARGET, nodes));
            sources.add(source);
            ids.add(id);
          } catch (BadInputException e) {
            table.onBadRow().accept(row.fault(String.valueOf(e.getMessage())));
          }
        });
    if (ids.isEmpty()) {
      throw new BadInputException(file + " has no edge; add a row of id,source,target for each");
    }
    return new EdgeGraph(
        nodes, new EdgeGraph.EdgeList(ids, sources.toIntArray(), targets.toIntArray()));
  }

  /** A table's rows with their cells as fields. A list of ids names the bundle's own edges. */
  static InputSource rows(Path file, TableFiles files, Progress progress) {
    TableFiles.Table table = open(file, files);
    files.check(table, file, progress);
    if (table.file().header().size() == 1 || table.features().isEmpty()) {
      return InputSource.of(IdFile.read(file).stream().map(Input::of).toList());
    }
    EdgeTable columns = EdgeTable.of(table.file());
    InputSource cells = InputSource.of(table);
    return new InputSource(
        cells.count(),
        cells.ids(),
        action ->
            table.forEach(
                (id, row) ->
                    action.accept(
                        new InputSource.Entry(
                            id,
                            () -> new ParsedInput(id, fields(table, columns, row)),
                            row::fault))));
  }

  /** One of the graph's own edges as an input. */
  static Input held(int edge, EdgeGraph graph) {
    List<String> names = graph.nodes().ids();
    return new Input(
        graph.id(edge),
        fields(names.get(graph.source(edge)), names.get(graph.target(edge))).toString());
  }

  /** Finds an input's ends. An id keeps the meaning that it has in the graph. */
  static EdgeGraph.Ends ends(ParsedInput input, EdgeGraph graph) {
    Optional<String> source = end(input.fields(), EdgeTable.SOURCE_COLUMNS);
    Optional<String> target = end(input.fields(), EdgeTable.TARGET_COLUMNS);
    int edge = graph.number(input.id());
    if (source.isEmpty() && target.isEmpty()) {
      if (edge == EdgeGraph.NEW) {
        throw new BadInputException(
            "the bundle has no edge " + quote(input.id()) + "; give its source and target");
      }
      return graph.ends(edge);
    }
    int from = node(source.orElse(""), SOURCE, graph.nodes());
    int to = node(target.orElse(""), TARGET, graph.nodes());
    if (edge != EdgeGraph.NEW && (from != graph.source(edge) || to != graph.target(edge))) {
      List<String> names = graph.nodes().ids();
      throw new BadInputException(
          "in the bundle, edge %s runs from %s to %s; give this edge a new id"
              .formatted(
                  quote(input.id()),
                  quote(names.get(graph.source(edge))),
                  quote(names.get(graph.target(edge)))));
    }
    return new EdgeGraph.Ends(from, to, edge);
  }

  private static ObjectNode fields(TableFiles.Table table, EdgeTable columns, CsvFile.Row row) {
    List<String> header = table.file().header();
    ObjectNode fields = fields(row.name(columns.source()), row.name(columns.target()));
    fields.setAll(
        table
            .fields(row)
            .remove(List.of(header.get(columns.source()), header.get(columns.target()))));
    return fields;
  }

  private static ObjectNode fields(String source, String target) {
    return JsonNodeFactory.instance.objectNode().put(SOURCE, source).put(TARGET, target);
  }

  private static Optional<String> end(ObjectNode fields, List<String> names) {
    return names.stream()
        .flatMap(
            name ->
                fields.propertyStream().filter(field -> CsvFile.key(field.getKey()).equals(name)))
        .findFirst()
        .map(field -> Names.of(JsonLines.cell(field.getValue()).strip()));
  }

  private static int node(String id, String end, Nodes nodes) {
    if (id.isEmpty()) {
      throw new BadInputException("the edge has no " + end + "; give the id of a node");
    }
    if (nodes.number(id) < 0) {
      throw new BadInputException(
          "the edge names the unknown node %s; add it to the nodes that 'prepare' reads, or remove the edge"
              .formatted(quote(id)));
    }
    return nodes.number(id);
  }
}
