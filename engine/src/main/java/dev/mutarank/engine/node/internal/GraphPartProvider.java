package dev.mutarank.engine.node.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.graph.GraphFiles;
import java.nio.file.Path;
import java.util.List;

/** What the providers of edges and of whole graphs share. Both start from a graph's folder. */
public abstract class GraphPartProvider implements KindProvider {
  /** Whether the user's ids name this kind's parts of the folder, and not its nodes. */
  protected abstract boolean isNamedBy(GraphRequest graph);

  /** A folder that cannot be read is left to the kind of nodes, which says what is wrong. */
  @Override
  public final Fit detect(PrepareRequest request) {
    GraphRequest graph = new GraphRequest(request);
    try {
      return GraphFiles.mayBeOne(graph.folder()) && isNamedBy(graph) ? Fit.SPECIFIC : Fit.NONE;
    } catch (BadInputException e) {
      return Fit.NONE;
    }
  }

  @Override
  public final List<Path> dataFiles(PrepareRequest request) {
    return new GraphRequest(request).files().sources(request.data().path());
  }

  @Override
  public final boolean ranksOwnData() {
    return true;
  }

  /** A bundle keeps no further cells of the inputs that it holds. */
  @Override
  public final boolean readsFields() {
    return false;
  }
}
