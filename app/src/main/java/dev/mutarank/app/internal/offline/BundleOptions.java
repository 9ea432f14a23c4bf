package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.app.report.Gallery;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.evaluate.Evaluation;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Retraining;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.select.Candidates;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a bundle and the inputs to run it on. */
public final class BundleOptions {
  @Option(
      names = "--bundle",
      required = true,
      paramLabel = "BUNDLE",
      description = "A bundle from 'prepare'.")
  Path bundle;

  @Option(
      names = "--inputs",
      paramLabel = "PATH",
      description =
          "A table, folder or array like the bundle's data, a list of node ids, or a graph's folder. Default for a graph: every node, edge or whole graph without a label.")
  @Nullable Path inputs;

  @Mixin private TableOptions table;
  @Mixin private PolicyOptions policy;
  @Mixin private GraphOptions graph;
  @Mixin private DeviceOption device;

  /** The files that a command reads because of these options, and {@code more}. */
  public Path[] sources(Path... more) {
    Stream<Path> read =
        inputs != null && GraphOptions.isGraphFolder(inputs)
            ? graph.files().sources(inputs).stream()
            : Stream.concat(Stream.ofNullable(inputs), graph.files().edges().stream());
    return Stream.of(
            Stream.ofNullable(bundle), read, Stream.ofNullable(table.predictions), Stream.of(more))
        .flatMap(paths -> paths)
        .toArray(Path[]::new);
  }

  /** Some commands can do without one. */
  public boolean hasBundle() {
    return bundle != null;
  }

  public TableOptions table() {
    return table;
  }

  /** Where the inputs have a row each, if they do. */
  @Nullable Path table(Bundle opened) {
    return inputs == null ? null : tableOf(inputs, opened.provider(), graph);
  }

  static @Nullable Path tableOf(Path inputs, KindProvider kind, GraphOptions graph) {
    return GraphOptions.isGraphFolder(inputs)
        ? kind.tableOfGraph(inputs, graph.files()).orElse(null)
        : inputs;
  }

  public PolicyOptions policy() {
    return policy;
  }

  public Compute device() {
    return device.open();
  }

  public Bundle open() {
    return Bundle.open(bundle, policy::over);
  }

  public TableFiles tableFiles() {
    return table.files(graph.files().ignoredColumns());
  }

  /** Each id's label, from a file or from a folder with one folder per class. */
  public Map<String, String> labels(Bundle opened, Path path) {
    return opened.readLabels(path, tableFiles());
  }

  /** Runs the mutants on those chosen inputs whose id is {@code wanted}. */
  public void forEach(
      Bundle opened, Predicate<String> wanted, Progress progress, Consumer<Features> action) {
    forEach(opened, wanted, Map.of(), progress, action);
  }

  /** As above, once a graph has taken the {@code newLabels}. */
  void forEach(
      Bundle opened,
      Predicate<String> wanted,
      Map<String, String> newLabels,
      Progress progress,
      Consumer<Features> action) {
    try (Compute compute = device.open()) {
      opened.forEach(selection(inputs, graph, table, wanted), newLabels, compute, progress, action);
    }
  }

  /** Examples of the commonest mistakes, if the bundle's inputs can be shown. */
  List<Gallery> galleries(
      Bundle opened, Evaluation evaluation, List<Features> features, Map<String, String> truth) {
    if (!opened.hasViews()) {
      return List.of();
    }
    try (Compute compute = device.open()) {
      return Gallery.of(
          evaluation, features, truth, opened.kind(compute), ids -> find(opened, ids));
    }
  }

  /** Hands over the inputs with these ids as they are, unless they are nodes. */
  public void forEachInput(Bundle opened, Set<String> ids, Consumer<Input> action) {
    opened.forEachInput(selection(inputs, graph, table, ids::contains), action);
  }

  private Map<String, Input> find(Bundle opened, Set<String> ids) {
    Map<String, Input> found = new HashMap<>();
    forEachInput(opened, ids, input -> found.put(input.id(), input));
    return found;
  }

  Candidates candidates(Bundle opened, List<Features> features) {
    return Candidates.of(
        features,
        opened.ranker().load(opened.featurizer()),
        opened.featurizer().layout(),
        opened.graph(selection(inputs, graph, table, id -> true)));
  }

  /** What {@code study} makes of retraining on some of these inputs. */
  <T> T retraining(Bundle opened, List<Features> features, Function<Retraining, T> study) {
    Set<String> ids = features.stream().map(Features::id).collect(Collectors.toSet());
    try (Compute compute = device.open()) {
      return study.apply(
          opened.retraining(selection(inputs, graph, table, ids::contains), features, compute));
    }
  }

  /** Another file may reuse an id, so such inputs cannot simply be left out. */
  static void warnOfTrainingIds(Bundle opened, List<Features> features, Progress progress) {
    long known =
        opened.labels().isEmpty()
            ? features.stream().map(Features::id).filter(opened::holds).count()
            : 0;
    if (known > 0) {
      progress.warn(
          known
              + " of these ids were labeled for 'prepare'; if they are the same inputs, leave them out, since the mutants trained on them");
    }
  }

  static Selection selection(
      @Nullable Path inputs, GraphOptions graph, TableOptions table, Predicate<String> wanted) {
    return new Selection(
        Optional.ofNullable(inputs),
        graph.files(),
        wanted,
        table.files(graph.files().ignoredColumns()),
        Optional.ofNullable(table.predictions),
        table.skipBadRows);
  }
}
