package dev.mutarank.app.internal.options;

import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.source.Source;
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

  /** Whether it is a graph's folder, and not one of images or texts. */
  public static boolean isGraphFolder(Path inputs) {
    return GraphFiles.mayBeOne(inputs) && Source.findAny(inputs).isEmpty();
  }

  public GraphFiles files() {
    return new GraphFiles(Optional.ofNullable(edges), undirected, ignoredColumns);
  }
}
