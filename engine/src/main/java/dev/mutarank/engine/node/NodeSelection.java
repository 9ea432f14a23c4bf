package dev.mutarank.engine.node;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A bundle's mutants on the graph that the user asked for, and the nodes to run them on. */
public record NodeSelection(NodeKind kind, List<Input> inputs) {

  /**
   * {@code path} is a list of ids or a changed graph's folder; all but a list select every
   * unlabeled node.
   */
  public static NodeSelection of(
      NodeParts parts, Optional<Path> path, GraphFiles files, Compute compute, Progress progress) {
    Graph graph = graphOf(parts, path, files, progress);
    NodeKind kind = new NodeKind(parts, graph, compute);
    return new NodeSelection(
        kind,
        path.filter(list -> !Files.isDirectory(list))
            .map(list -> listed(list, graph.nodes()))
            .orElseGet(kind::unlabeled));
  }

  /** The graph that {@link #of} runs on. */
  public static Graph graphOf(
      NodeParts parts, Optional<Path> path, GraphFiles files, Progress progress) {
    return path.filter(Files::isDirectory)
        .map(folder -> files.read(folder, parts.graph().nodes().featureNames(), progress))
        .orElseGet(() -> files.rewire(parts.graph(), progress));
  }

  private static List<Input> listed(Path list, Nodes nodes) {
    List<String> ids = IdFile.read(list);
    ids.forEach(id -> nodes.number(id, list));
    return ids.stream().map(Input::of).toList();
  }
}
