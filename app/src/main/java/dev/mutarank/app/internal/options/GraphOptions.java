package dev.mutarank.app.internal.options;

import dev.mutarank.engine.graph.GraphFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read a graph. */
public final class GraphOptions {
  @Option(
      names = "--edges",
      paramLabel = "FILE",
      description = "Use this edge list in place of the graph's own.")
  private @Nullable Path edges;

  @Option(
      names = "--undirected",
      description = "Join each linked pair of nodes in both directions.")
  private boolean undirected;

  @Option(
      names = "--ignore-columns",
      paramLabel = "NAME",
      split = ",",
      description = "Columns of a table or of nodes.csv that are not features.")
  private List<String> ignoredColumns = List.of();

  public GraphFiles files() {
    return new GraphFiles(Optional.ofNullable(edges), undirected, ignoredColumns);
  }
}
