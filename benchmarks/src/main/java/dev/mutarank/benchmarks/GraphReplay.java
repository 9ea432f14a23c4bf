package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Examples;
import dev.mutarank.engine.gnn.GcnExport;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.gnn.Training;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.node.NodePreparation;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Safetensors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Replays a graph of which a tenth of the nodes is labeled, with a budget of a fifth of the others.
 */
record GraphReplay(Path folder, Scratch scratch) {
  private static final int ONE_LABELED_IN = 10;
  private static final double BUDGET = 0.2;
  private static final int WIDTH = 32;
  private static final int EPOCHS = 200;

  /** Without the name of a {@code model}, a GCN is trained on just those labels. */
  Finds play(Optional<String> model, int seeds) throws IOException {
    Map<String, String> training = LabelFile.read(folder.resolve("train-labels.csv")).byId();
    Map<String, String> truth = new HashMap<>(training);
    truth.putAll(LabelFile.read(folder.resolve("test-labels.csv")).byId());
    List<String> classes = ClassNames.sorted(Set.copyOf(truth.values()));
    Finds finds = new Finds();
    for (int seed = 0; seed < seeds; seed++) {
      Path labels = Finds.someLabels(training, truth.size() / ONE_LABELED_IN, seed);
      Path file = scratch.path("graph.bundle");
      try (Compute compute = new Compute("cpu")) {
        Path weights =
            model.isPresent()
                ? folder.resolve("models/" + model.get() + ".safetensors")
                : train(LabelFile.read(labels).byId(), classes, seed, compute);
        NodeSubject subject =
            NodeSubject.read(
                PygModel.of(weights),
                folder,
                GraphFiles.AS_THEY_ARE,
                labels,
                Optional.empty(),
                classes,
                Progress.SILENT);
        Preparation.write(
            NodePreparation.train(
                subject,
                NodeRecipe.named(Methods.DEFAULT),
                Optional.empty(),
                seed,
                compute,
                Progress.SILENT),
            ReferenceMode.AUTO,
            file,
            Progress.SILENT);
      }
      try (Bundle bundle = Bundle.open(file)) {
        List<Features> arrivals = Finds.timed(Finds.shuffled(features(bundle, Map.of()), seed));
        finds.add(
            bundle,
            Finds.rounds(bundle, arrivals, truth, BUDGET),
            spent -> features(bundle, spent));
      }
    }
    return finds;
  }

  private static List<Features> features(Bundle bundle, Map<String, String> spent) {
    List<Features> all = new ArrayList<>();
    try (Compute compute = new Compute("cpu")) {
      bundle.forEach(Selection.UNLABELED, spent, compute, Progress.SILENT, all::add);
    }
    return all;
  }

  private Path train(Map<String, String> labels, List<String> classes, int seed, Compute compute) {
    Graph graph = GraphFiles.AS_THEY_ARE.read(folder, Progress.SILENT);
    SplittableRandom random = Seeds.stream(seed, "model");
    Architecture gcn =
        Architecture.of(
            graph.nodes().featureNames().size(), Layer.Gcn.of(WIDTH), Layer.Gcn.of(classes.size()));
    Examples examples =
        Examples.all(
            labels.keySet().stream().mapToInt(graph.nodes()::number).toArray(),
            labels.values().stream().mapToInt(classes::indexOf).toArray());
    Network model =
        Training.run(
                Network.random(gcn, 1, random),
                graph.edges(),
                graph.nodes().features(),
                examples,
                Schedule.usual(EPOCHS),
                random,
                compute,
                () -> {})
            .get(0);
    Path file = scratch.path("gcn.safetensors");
    AtomicFile.write(file, out -> Safetensors.write(GcnExport.stateDict(model), out));
    return file;
  }
}
