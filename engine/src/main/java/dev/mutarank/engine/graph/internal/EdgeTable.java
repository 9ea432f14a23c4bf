package dev.mutarank.engine.graph.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.files.CsvFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A file of edges, and the columns of their two ends. */
public record EdgeTable(CsvFile file, int source, int target) {
  public static final List<String> SOURCE_COLUMNS = List.of("source", "src", "from");
  public static final List<String> TARGET_COLUMNS = List.of("target", "dst", "to");
  public static final List<String> END_COLUMNS =
      Stream.concat(SOURCE_COLUMNS.stream(), TARGET_COLUMNS.stream()).toList();

  public static EdgeTable open(Path path) {
    return of(CsvFile.open(path, END_COLUMNS));
  }

  public static EdgeTable of(CsvFile file) {
    return new EdgeTable(
        file, file.requiredColumn(SOURCE_COLUMNS, 0, 2), file.requiredColumn(TARGET_COLUMNS, 1, 2));
  }

  /** What to tell a user whose edge ends at no node. */
  public static String unknownNode(String id) {
    return "the edge names the unknown node " + quote(id) + "; add the node or remove the edge";
  }
}
