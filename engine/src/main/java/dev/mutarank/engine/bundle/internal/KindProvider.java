package dev.mutarank.engine.bundle.internal;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.internal.Drawing;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Retraining;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * All that the rest of mutarank knows of one kind of input: how to recognise its files, train its
 * mutants, load them from a bundle and read its inputs. Each kind's package has one, which {@link
 * Kinds} finds as a service. It holds no state, and loads no native library until it is given a
 * {@link Compute}. docs/reference/internals.md walks through adding one.
 */
public interface KindProvider {
  /** How well a user's files fit a kind. The best fit wins. */
  enum Fit {
    NONE,
    LAST_RESORT,
    PLAUSIBLE,
    CLEAR,
    /** It fits as another kind clearly does, and the content itself speaks for it. */
    SPECIFIC,
    REQUESTED
  }

  /** Data that has been read and checked, before the long work of training on it. */
  record TrainingSet(List<String> classes, Map<String, String> labels, Supplier<Trained> train) {}

  /**
   * Training on parts of the data, from which {@code --dry-run} estimates the whole.
   *
   * @param first the size of the first part to try
   * @param mostTrained the size past which training costs no more
   * @param nativeBytes what the tensors of the whole take
   * @param part trains on a part of the given size
   */
  record Trials(
      int size,
      int first,
      int mostTrained,
      long nativeBytes,
      BiFunction<Integer, Progress, Trained> part) {}

  /** Some inputs, and the kind that scores them. */
  record Selected(InputSource inputs, LoadedKind<?> kind) {}

  /** Draws the inputs of one bundle for the console. Thread-safe. */
  @FunctionalInterface
  interface Drawer {
    /** {@code labelOf} gives the label of another input, or an empty text. */
    Drawing draw(Input input, UnaryOperator<String> labelOf);
  }

  /** The name under which bundles record this kind. */
  String name();

  /** The value of {@code --kind} that asks for it. */
  default String flag() {
    return name();
  }

  Fit detect(PrepareRequest request);

  /** The files behind {@code --data}, which no output may overwrite. */
  default List<Path> dataFiles(PrepareRequest request) {
    return List.of(request.data().path());
  }

  TrainingSet read(PrepareRequest request, Compute compute, Progress progress);

  /** A kind that cannot train on a part of its data tries the whole. */
  default Trials trials(PrepareRequest request, Compute compute, Progress progress) {
    TrainingSet whole = read(request, compute, progress);
    return new Trials(1, 1, 1, 0, (size, quiet) -> whole.train().get());
  }

  LoadedKind<?> load(ArchiveReader bundle, Compute compute);

  /** Whether a bundle holds the inputs to rank, as it does a graph's nodes. */
  default boolean holdsInputs() {
    return false;
  }

  /** Whether a bundle ranks the unlabeled inputs of its own data, unless others are named. */
  default boolean ranksOwnData() {
    return holdsInputs();
  }

  /**
   * The inputs in a graph's folder as a stream takes them, if the kind reads such folders. It needs
   * no bundle.
   */
  default Optional<InputSource> inputsOfGraph(
      Path folder, GraphFiles graph, TableFiles table, Progress progress) {
    return Optional.empty();
  }

  /** The table of a graph's folder that has one row for each input, if any has. */
  default Optional<Path> tableOfGraph(Path folder, GraphFiles graph) {
    return Optional.of(GraphFiles.nodeFile(folder));
  }

  /** What draws its inputs as dots and lines, if they are shown that way. */
  default Optional<Drawer> drawer(ArchiveReader bundle) {
    return Optional.empty();
  }

  /** The inputs in the selected files, if they have a content of their own. */
  InputSource inputs(ArchiveReader bundle, Selection selection, Progress progress);

  /** A kind overrides this if the selection changes what it loads, as another graph does. */
  default Selected select(
      ArchiveReader bundle, Selection selection, Compute compute, Progress progress) {
    return new Selected(inputs(bundle, selection, progress), load(bundle, compute));
  }

  /** Tells whether the bundle holds anything of an input, or was trained on it. */
  default Predicate<String> holds(ArchiveReader bundle) {
    return id -> false;
  }

  /** The classes of the inputs that {@link LoadedKind#labeledIds} names. */
  default Map<String, String> labels(ArchiveReader bundle) {
    return Map.of();
  }

  /** The labels that a folder's subfolders give its files, if the kind reads such folders. */
  default Optional<Map<String, String>> labelsIn(ArchiveReader bundle, Path folder) {
    return Optional.empty();
  }

  /** Whether the inputs in a user's files have fields beside their content, such as a time. */
  default boolean readsFields() {
    return !hasViews() && !holdsInputs();
  }

  /** Whether inputs are shown through {@link LoadedKind#view}, and not by their fields. */
  default boolean hasViews() {
    return false;
  }

  /**
   * Whether each vector starts with how much the live labels around its input speak for each class,
   * and then for any that the model lacks.
   */
  default boolean vectorsStartWithSupport() {
    return false;
  }

  /** What the numbers of its vectors mean. Unless a kind names them, slices are clusters. */
  default Traits traits(ArchiveReader bundle, int classes) {
    return Traits.pointFrom(vectorsStartWithSupport() ? classes + 1 : 0);
  }

  default Surroundings surroundings(ArchiveReader bundle) {
    return Surroundings.NONE;
  }

  /** The graph that the selected inputs are part of, if they are. */
  default Optional<Graph> graph(ArchiveReader bundle, Selection selection) {
    return Optional.empty();
  }

  /** Trains the model itself again, if the kind can. Otherwise a small network stands in. */
  default Optional<Retraining> retraining(
      ArchiveReader bundle, Selection selection, Compute compute) {
    return Optional.empty();
  }
}
