package dev.mutarank.engine.edge.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.node.internal.GraphInputs;
import dev.mutarank.engine.node.internal.GraphPartProvider;
import dev.mutarank.engine.node.internal.GraphRequest;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The edges of one graph, whose classes were logged. A bundle holds the graph. */
public final class EdgeProvider extends GraphPartProvider {
  @Override
  public String name() {
    return EdgeKind.NAME;
  }

  @Override
  public TrainingSet read(PrepareRequest request, Compute compute, Progress progress) {
    GraphRequest given = new GraphRequest(request);
    given.requireDefaultRecipe("edges");
    if (request.model().name().isPresent() || request.model().check().isPresent()) {
      throw new BadInputException(
          "edges are served from logged predictions; give --predictions in place of --model and --check");
    }
    refuseUndirected(given.files());
    TableFiles tables = request.data().table();
    EdgeGraph graph = EdgeInputs.graph(given.folder(), given.files(), tables, progress);
    Path file = given.files().edgeFile(given.folder());
    TableFiles.Table table = EdgeInputs.open(file, tables);
    request.data().labels().ifPresent(labels -> tables.requireJoin(table, file, labels));
    KnownLabels known =
        given.labels(
            Optional.of(file).filter(any -> table.label().isPresent()),
            "edge",
            id -> graph.number(id) != EdgeGraph.NEW);
    progress.note(
        String.format(
            Locale.ROOT,
            "Edges: %,d between %,d nodes with %,d features, %,d labels",
            graph.size(),
            graph.nodes().count(),
            graph.nodes().featureNames().size(),
            known.byId().size()));
    GraphRequest.Labels labels =
        given.conclude(request.model().loggedClasses(known.byId().values()), known, progress);
    return new TrainingSet(
        labels.classes(),
        known.byId(),
        () -> EdgeKind.train(graph, labels, request.choices().seed(), compute, progress));
  }

  @Override
  public LoadedKind<?> load(ArchiveReader bundle, Compute compute) {
    return new EdgeKind(EdgeParts.read(bundle), compute);
  }

  @Override
  public InputSource inputs(ArchiveReader bundle, Selection selection, Progress progress) {
    GraphFiles files = selection.graph();
    refuseUndirected(files);
    if (files.edges().isPresent() || selection.inputs().filter(GraphFiles::mayBeOne).isPresent()) {
      progress.note("Edges are scored on the nodes and edges that 'prepare' read");
    }
    EdgeGraph graph = EdgeGraph.read(bundle);
    InputSource all =
        selection
            .inputs()
            .map(path -> GraphFiles.mayBeOne(path) ? files.edgeFile(path) : path)
            .map(file -> EdgeInputs.rows(file, selection.table(), progress))
            .orElseGet(
                () ->
                    InputSource.of(
                        IntStream.range(0, graph.size())
                            .mapToObj(edge -> EdgeInputs.held(edge, graph))
                            .toList()));
    return GraphInputs.withoutLabeled(
        all,
        labels(bundle).keySet(),
        input -> EdgeInputs.ends(input, graph).edge() != EdgeGraph.NEW);
  }

  @Override
  public Optional<InputSource> inputsOfGraph(
      Path folder, GraphFiles graph, TableFiles table, Progress progress) {
    refuseUndirected(graph);
    return Optional.of(EdgeInputs.rows(graph.edgeFile(folder), table, progress));
  }

  @Override
  public Optional<Path> tableOfGraph(Path folder, GraphFiles graph) {
    return Optional.of(graph.edgeFile(folder));
  }

  @Override
  public Predicate<String> holds(ArchiveReader bundle) {
    return Set.copyOf(EdgeGraph.readEdges(bundle).ids())::contains;
  }

  @Override
  public Map<String, String> labels(ArchiveReader bundle) {
    return EdgeParts.readLabels(bundle).byId();
  }

  @Override
  public Traits traits(ArchiveReader bundle, int classes) {
    return GraphInputs.numbersNamed(EdgeRows.SHAPE);
  }

  @Override
  public Optional<Drawer> drawer(ArchiveReader bundle) {
    EdgeGraph graph = EdgeGraph.read(bundle);
    return Optional.of(
        (input, labelOf) ->
            new EdgeDrawing(graph, EdgeInputs.ends(new ParsedInput(input), graph), labelOf).draw());
  }

  /** The user's ids must be those of edges, and must not pass for those of nodes. */
  @Override
  protected boolean isNamedBy(GraphRequest graph) {
    TableFiles.Table table =
        EdgeInputs.open(
            graph.files().edgeFile(graph.folder()),
            graph.request().data().table().withBadRowsTo(fault -> {}));
    if (table.id().isEmpty()) {
      return false;
    }
    List<Set<String>> named = graph.namedIds();
    if (GraphRequest.areNearlyAllAmong(named, Set.copyOf(GraphFiles.readIds(graph.folder())))) {
      return false;
    }
    Set<String> ids = new HashSet<>();
    table.forEachAllowingRepeats((id, row) -> ids.add(id));
    return GraphRequest.areNearlyAllAmong(named, ids);
  }

  private static void refuseUndirected(GraphFiles files) {
    if (files.undirected()) {
      throw new BadInputException(
          "--undirected would add edges without ids, and the mutants read an edge from both ends anyway; leave it out");
    }
  }
}
