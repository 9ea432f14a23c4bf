package dev.mutarank.engine.wholegraph.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.CheckTally;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.node.internal.GraphRequest;
import dev.mutarank.engine.node.internal.NodeProvider;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A user's whole graphs with their labels and any model, checked against each other. */
record WholeGraphSubject(
    GraphFolder.Content content,
    boolean undirected,
    Optional<PooledNetwork> model,
    GraphRequest.Labels labels) {
  private static final int MOST_TRAINED = 10_000;
  private static final double MOSTLY = 0.9;

  static WholeGraphSubject read(PrepareRequest request, Compute compute, Progress progress) {
    GraphRequest given = new GraphRequest(request);
    given.requireDefaultRecipe("whole graphs");
    Optional<PooledNetwork> model =
        request.model().name().map(name -> network(name, request, progress));
    GraphFolder.Content content =
        GraphFolder.read(
            given.folder(), given.files(), List.of(), request.data().table(), progress);
    KnownLabels known = given.labels(Optional.empty(), "graph", content.graphs()::containsKey);
    progress.note(
        String.format(
            Locale.ROOT,
            "Whole graphs: %,d with %,d nodes in all, %,d features, %,d labels",
            content.graphs().size(),
            content.graphs().values().stream().mapToInt(SmallGraph::size).sum(),
            content.featureNames().size(),
            known.byId().size()));
    List<String> classes =
        model
            .map(one -> one.network().architecture().classes())
            .map(
                outputs ->
                    ClassNames.resolve(
                        request.model().classes(), known.byId().values(), outputs, known.path()))
            .orElseGet(() -> request.model().loggedClasses(known.byId().values()));
    WholeGraphSubject subject =
        new WholeGraphSubject(
            content, given.files().undirected(), model, given.conclude(classes, known, progress));
    if (model.isPresent()) {
      subject.checkFit(model.get(), given, progress);
      subject.checkAnswers(model.get(), request, compute, progress);
    } else if (request.model().check().isPresent()) {
      throw new BadInputException("--check needs --model; leave it out");
    }
    return subject;
  }

  Trained train(long seed, Compute compute, Progress progress) {
    List<DealtLabel> dealt =
        Seeds.sample(
            DealtLabel.deal(labels.numbered(), NumberMutants.FOLDS, seed),
            MOST_TRAINED,
            Seeds.stream(seed, "labels"));
    GraphRows rows =
        GraphRows.of(
            Seeds.sample(
                List.copyOf(content.graphs().values()),
                MOST_TRAINED,
                Seeds.stream(seed, "colours")),
            content.featureNames().size());
    Optional<WholeGraphParts.ModelMutants> mutants =
        labels.areEnough(progress)
            ? Optional.of(mutants(dealt, rows, seed, compute, progress))
            : Optional.empty();
    WholeGraphParts parts =
        new WholeGraphParts(
            new WholeGraphParts.Settings(
                seed,
                labels.classes(),
                content.featureNames(),
                new TreeMap<>(labels.known().byId()),
                rows),
            HeldGraphs.of(content, undirected),
            model,
            mutants);
    return new Trained(
        new WholeGraphKind(parts, compute),
        dealt.stream().map(one -> one.of(Input.of(one.id()), labels.known().heldOut())).toList(),
        Methods.DEFAULT,
        mutants.isPresent() ? Methods.DEFAULT : Methods.CONFIDENCE,
        seed);
  }

  private WholeGraphParts.ModelMutants mutants(
      List<DealtLabel> dealt, GraphRows rows, long seed, Compute compute, Progress progress) {
    int classes = labels.classes().size();
    List<TableRecipe.Example> examples =
        dealt.stream()
            .map(one -> NumberMutants.example(rows.colour(graph(one.id())).row(), one))
            .toList();
    List<NetworkMutants.Example> graphs =
        dealt.stream().map(one -> new NetworkMutants.Example(graph(one.id()), one)).toList();
    return new WholeGraphParts.ModelMutants(
        NumberMutants.train(
            new NumberMutants.Examples(Collections.nCopies(NumberMutants.FOLDS, examples), classes),
            seed,
            progress),
        SimilarGraphs.train(dealt, this::graph, rows.palette(), classes),
        NetworkMutants.train(
            new NetworkMutants.Examples(graphs, rows.features(), classes),
            seed,
            compute,
            progress));
  }

  private SmallGraph graph(String id) {
    return requireNonNull(content.graphs().get(id));
  }

  private static PooledNetwork network(String name, PrepareRequest request, Progress progress) {
    if (PrepareRequest.Model.isAddress(name)) {
      throw new BadInputException(
          "a model's URL serves tables only; give the model's safetensors, or its --predictions");
    }
    return request
        .options(NodeProvider.Options.class)
        .network()
        .apply(Path.of(name))
        .loadPooled(progress);
  }

  private void checkFit(PooledNetwork network, GraphRequest given, Progress progress) {
    int inputs = network.network().architecture().inputs();
    if (inputs != content.featureNames().size()) {
      throw new BadInputException(
          "the model's first layer takes %d features, but the nodes in %s have %d; check the model, or drop columns with --ignore-columns"
              .formatted(inputs, given.folder(), content.featureNames().size()));
    }
    List<Edges> all = content.graphs().values().stream().map(SmallGraph::edges).toList();
    if (all.stream().mapToLong(Edges::oneWayCount).sum()
        > MOSTLY * all.stream().mapToLong(Edges::count).sum()) {
      progress.warn(
          given.files().edgeFile(given.folder())
              + " lists its edges in one direction only; if the model saw both, add --undirected");
    }
  }

  private void checkAnswers(
      PooledNetwork network, PrepareRequest request, Compute compute, Progress progress) {
    if (request.model().check().isEmpty()) {
      progress.warn(PrepareRequest.Model.UNCHECKED_WEIGHTS);
      return;
    }
    Path file = request.model().check().get();
    Map<String, Prediction> theirs =
        PredictionFile.open(file, request.data().table())
            .read(labels.classes(), request.choices().badRows(), progress);
    List<String> ids = content.graphs().keySet().stream().filter(theirs::containsKey).toList();
    Iterator<float[]> ours =
        network.run(ids.stream().map(this::graph).toList(), compute).iterator();
    CheckTally tally =
        new CheckTally(
            file,
            0,
            "the pooling (--set pool=sum), the activation before it (--set LAYER.activation=none), --undirected and --classes");
    for (String id : ids) {
      float[] logs = ours.next();
      float[] expected = requireNonNull(theirs.get(id)).probabilities();
      tally.add(
          id, IntStream.range(0, logs.length).mapToDouble(c -> Math.exp(logs[c]) - expected[c]));
    }
    tally.conclude(progress);
  }
}
