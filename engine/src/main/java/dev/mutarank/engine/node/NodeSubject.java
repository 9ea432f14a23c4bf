package dev.mutarank.engine.node;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A user's graph model with its graph and labels, checked against each other.
 *
 * @param labels each labeled node's class, by id
 * @param heldOut the labeled nodes that the user says the model never saw
 */
public record NodeSubject(
    Network model,
    Graph graph,
    List<String> classes,
    Map<String, Integer> labels,
    Set<String> heldOut) {
  private static final int FEWEST_LABELS_OF_A_PART = 300;

  /** Where a graph and its labels are. It may have none. */
  public record Sources(
      Path data, GraphFiles files, Optional<Path> labels, Optional<Path> heldOut) {}

  /** Reads all files. {@code classes} may be empty, to infer them from the labels. */
  public static NodeSubject read(
      PygModel modelFile,
      Path data,
      GraphFiles files,
      Path labelFile,
      Optional<Path> heldOutFile,
      List<String> classes,
      Progress progress) {
    return read(
        modelFile,
        new Sources(data, files, Optional.of(labelFile), heldOutFile),
        classes,
        progress);
  }

  /** As above, for a graph that may have no labels. */
  public static NodeSubject read(
      PygModel modelFile, Sources sources, List<String> classes, Progress progress) {
    Path data = sources.data();
    Network model = modelFile.load(progress);
    Graph graph = sources.files().read(data, progress);
    int features = graph.nodes().featureNames().size();
    if (features != model.architecture().inputs()) {
      throw new BadInputException(
          "%s: the first layer's weights have the wrong shape for %s: they take %d features but the nodes have %d; check the model, or drop columns with --ignore-columns"
              .formatted(modelFile.file(), data, model.architecture().inputs(), features));
    }
    return of(
        graph,
        sources.labels(),
        sources.heldOut(),
        labels ->
            ClassNames.resolve(
                classes, labels, model.architecture().classes(), sources.labels().orElse(data)),
        names -> model,
        progress);
  }

  /**
   * A subject whose predictions are logged. {@code classesOf} names the classes, given the labels.
   */
  public static NodeSubject withoutModel(
      Graph graph,
      Path labelFile,
      Optional<Path> heldOutFile,
      Function<Collection<String>, List<String>> classesOf,
      Progress progress) {
    return logged(graph, Optional.of(labelFile), heldOutFile, classesOf, progress);
  }

  /** As above, for a graph that may have no labels. */
  public static NodeSubject withoutModel(
      Sources sources, Function<Collection<String>, List<String>> classesOf, Progress progress) {
    return logged(
        sources.files().read(sources.data(), progress),
        sources.labels(),
        sources.heldOut(),
        classesOf,
        progress);
  }

  private static NodeSubject logged(
      Graph graph,
      Optional<Path> labelFile,
      Optional<Path> heldOutFile,
      Function<Collection<String>, List<String>> classesOf,
      Progress progress) {
    return of(
        graph,
        labelFile,
        heldOutFile,
        classesOf,
        names -> Network.blank(graph.nodes().featureNames().size(), names.size()),
        progress);
  }

  private static NodeSubject of(
      Graph graph,
      Optional<Path> labelFile,
      Optional<Path> heldOutFile,
      Function<Collection<String>, List<String>> classesOf,
      Function<List<String>, Network> model,
      Progress progress) {
    KnownLabels known =
        KnownLabels.of(
            labelFile.map(LabelFile::read).orElseGet(() -> new LabelFile(Path.of(""), Map.of())),
            heldOutFile,
            TableFiles.AS_THEY_ARE);
    Map<String, String> all = known.byId();
    all.keySet()
        .forEach(
            id ->
                graph
                    .nodes()
                    .number(
                        id,
                        known.heldOut().contains(id) ? heldOutFile.orElseThrow() : known.path()));
    List<String> names = classesOf.apply(all.values());
    progress.note(
        String.format(
            Locale.ROOT,
            "Graph: %,d nodes, %,d edges, %,d features, %,d labels",
            graph.nodes().count(),
            graph.edges().count(),
            graph.nodes().featureNames().size(),
            all.size()));
    progress.note(
        "Classes, in the order of the model's outputs (--classes): " + String.join(", ", names));
    if (names.containsAll(List.of("-1", "0"))) {
      progress.warn(
          "taking the label -1 as a class; if it means unlabeled, leave those labels empty");
    }
    Map<String, Integer> numbered = new TreeMap<>();
    all.forEach((id, label) -> numbered.put(id, names.indexOf(label)));
    return new NodeSubject(model.apply(names), graph, names, numbered, known.heldOut());
  }

  /**
   * A smaller graph to try the work on. Its nodes keep their features, labels and degrees, but not
   * their neighbours.
   */
  public NodeSubject part(int size) {
    Nodes all = graph.nodes();
    if (size >= all.count()) {
      return this;
    }
    SplittableRandom random = Seeds.stream(0, "part");
    int labeled =
        (int) Math.max(FEWEST_LABELS_OF_A_PART, (long) labels.size() * size / all.count());
    List<String> ids =
        Stream.concat(
                Seeds.sample(List.copyOf(labels.keySet()), labeled, random).stream(),
                Seeds.sample(all.ids(), 2 * size, random).stream()
                    .filter(id -> !labels.containsKey(id)))
            .limit(size)
            .toList();
    Edges edges =
        Edges.collect(
            ids.size(),
            visitor -> {
              for (int node = 0; node < ids.size(); node++) {
                for (int source : graph.edges().sources(all.number(ids.get(node)))) {
                  // Each pair is met from both of its ends.
                  if (random.nextBoolean()) {
                    visitor.edge(source % ids.size(), node);
                    visitor.edge(node, source % ids.size());
                  }
                }
              }
            });
    Map<String, Integer> kept = new TreeMap<>();
    ids.stream().filter(labels::containsKey).forEach(id -> kept.put(id, labels.get(id)));
    return new NodeSubject(
        model,
        new Graph(
            new Nodes(
                ids,
                all.featureNames(),
                ids.stream().map(id -> all.features().get(all.number(id))).toList()),
            edges),
        classes,
        kept,
        heldOut);
  }

  /** On how many of the labels the model is wrong. */
  public long mistakes(Compute compute) {
    List<String> ids = List.copyOf(labels.keySet());
    Tensor answers =
        GraphView.asGiven(graph)
            .inference(model, compute)
            .predict(ids.stream().mapToInt(graph.nodes()::number).toArray());
    return IntStream.range(0, ids.size())
        .filter(
            i ->
                Outcome.largest(answers.row(i), 0, classes.size())
                    != requireNonNull(labels.get(ids.get(i))))
        .count();
  }
}
