package dev.mutarank.engine.wholegraph.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.node.internal.GraphInputs;
import dev.mutarank.engine.node.internal.GraphPartProvider;
import dev.mutarank.engine.node.internal.GraphRequest;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Whole graphs, such as molecules. A bundle holds those that it was prepared on. */
public final class WholeGraphProvider extends GraphPartProvider {
  @Override
  public String name() {
    return WholeGraphKind.NAME;
  }

  @Override
  public TrainingSet read(PrepareRequest request, Compute compute, Progress progress) {
    WholeGraphSubject subject = WholeGraphSubject.read(request, compute, progress);
    return new TrainingSet(
        subject.labels().classes(),
        subject.labels().known().byId(),
        () -> subject.train(request.choices().seed(), compute, progress));
  }

  @Override
  public LoadedKind<?> load(ArchiveReader bundle, Compute compute) {
    return new WholeGraphKind(WholeGraphParts.read(bundle), compute);
  }

  @Override
  public InputSource inputs(ArchiveReader bundle, Selection selection, Progress progress) {
    GraphFiles files = selection.graph();
    HeldGraphs held = HeldGraphs.read(bundle);
    Optional<Path> folder = selection.inputs().filter(GraphFiles::mayBeOne);
    if (folder.isEmpty()
        && (files.edges().isPresent() || (files.undirected() && !held.form().undirected()))) {
      progress.note(
          "--edges and --undirected are for the graphs in a folder, and change no others");
    }
    InputSource all =
        folder
            .map(
                path ->
                    source(
                        GraphFolder.read(
                            path, files, held.form().featureNames(), selection.table(), progress),
                        path))
            .or(() -> selection.inputs().map(file -> rows(file, selection.table(), progress)))
            .orElseGet(() -> InputSource.of(held.inputs()));
    AtomicBoolean warned = new AtomicBoolean();
    return GraphInputs.withoutLabeled(
        all,
        labels(bundle).keySet(),
        input -> {
          boolean same =
              InputMutants.fingerprint(held.decode(input))
                  == InputMutants.fingerprint(held.graph(input.id()));
          if (!same && !warned.getAndSet(true)) {
            progress.warn(
                "some ids, such as %s, stood for other labeled graphs in 'prepare'. They are ranked here, but 'evaluate' and a stream skip them; give new graphs new ids"
                    .formatted(quote(input.id())));
          }
          return same;
        });
  }

  @Override
  public Optional<InputSource> inputsOfGraph(
      Path folder, GraphFiles graph, TableFiles table, Progress progress) {
    return Optional.of(source(GraphFolder.read(folder, graph, List.of(), table, progress), folder));
  }

  @Override
  public Optional<Path> tableOfGraph(Path folder, GraphFiles graph) {
    return Optional.empty();
  }

  @Override
  public Predicate<String> holds(ArchiveReader bundle) {
    return Set.copyOf(HeldGraphs.read(bundle).data().keySet())::contains;
  }

  @Override
  public Map<String, String> labels(ArchiveReader bundle) {
    return WholeGraphParts.readSettings(bundle).labels();
  }

  @Override
  public Traits traits(ArchiveReader bundle, int classes) {
    return GraphInputs.numbersNamed(
        GraphRows.names(WholeGraphParts.readSettings(bundle).featureNames()));
  }

  @Override
  public Optional<Drawer> drawer(ArchiveReader bundle) {
    HeldGraphs held = HeldGraphs.read(bundle);
    return Optional.of(
        (input, labelOf) ->
            GraphDrawing.of(held.decode(new ParsedInput(input)), held.form().featureNames()));
  }

  private static InputSource source(GraphFolder.Content content, Path folder) {
    GraphJson form = new GraphJson(content.featureNames(), false);
    return new InputSource(
        content.graphs()::size,
        InputSource.Ids.OWN,
        action ->
            content
                .graphs()
                .forEach(
                    (id, graph) ->
                        action.accept(
                            new InputSource.Entry(
                                id,
                                () -> new ParsedInput(id, form.writeNamed(graph)),
                                problem ->
                                    new BadInputException(
                                        folder + ", graph " + quote(id) + ": " + problem)))));
  }

  /** Each row holds a graph, or just the id of one of the bundle's. */
  private static InputSource rows(Path file, TableFiles files, Progress progress) {
    TableFiles.Table table = files.open(file, List.of("nodes", "edges"));
    if (table.file().header().size() == 1) {
      return InputSource.of(IdFile.read(file).stream().map(Input::of).toList());
    }
    files.check(table, file, progress);
    return InputSource.of(table);
  }

  /**
   * A graph of nodes may have a column of that name too. So the user's ids must be its values, and
   * no edge may run between two of those.
   */
  @Override
  protected boolean isNamedBy(GraphRequest graph) {
    if (graph.files().ignoredColumns().stream()
        .map(CsvFile::key)
        .anyMatch(GraphFolder.GRAPH_COLUMNS::contains)) {
      return false;
    }
    Set<String> ids = GraphFolder.graphIds(graph.folder());
    if (ids.size() < 2) {
      return false;
    }
    List<Set<String>> named = graph.namedIds();
    return !named.isEmpty()
        && GraphRequest.areNearlyAllAmong(named, ids)
        && !GraphFolder.isOneGraph(graph.folder(), graph.files());
  }
}
