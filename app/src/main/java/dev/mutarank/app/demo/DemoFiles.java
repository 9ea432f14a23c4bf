package dev.mutarank.app.demo;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Examples;
import dev.mutarank.engine.gnn.GcnExport;
import dev.mutarank.engine.gnn.Inference;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.gnn.Training;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.node.NodePreparation;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * The demo's model and bundle. They go through the same files and steps as a user's own.
 *
 * @param truth the true class of each node that is left to stream
 * @param confidence the model's probability of its answer on those nodes
 */
public record DemoFiles(Path bundle, Map<String, String> truth, Map<String, Float> confidence) {
  private static final long SEED = 0;
  private static final double TRAINING_SHARE = 0.3;
  private static final double HELD_OUT_SHARE = 0.15;
  private static final int WIDTH = 32;
  private static final int EPOCHS = 200;

  /**
   * Builds the graph, trains a model on it and prepares a bundle, all in the new {@code folder}.
   * Neither gets a label of the {@code unseenAreas}.
   */
  public static DemoFiles create(
      Path folder, Set<String> unseenAreas, Compute compute, Progress progress) throws IOException {
    if (Files.exists(folder)) {
      throw new BadInputException(
          folder + " exists already; name a new folder, so that nothing is overwritten");
    }
    progress.note("Reading the JDK's classes");
    JdkGraph jdk = JdkGraph.read();
    List<String> ids =
        Seeds.sample(jdk.graph().nodes().ids(), jdk.areas().size(), Seeds.stream(SEED, "split"));
    int trainingEnd = (int) (TRAINING_SHARE * ids.size());
    int heldOutEnd = trainingEnd + (int) (HELD_OUT_SHARE * ids.size());
    Predicate<String> seen = id -> !unseenAreas.contains(jdk.areas().get(id));
    List<String> training = ids.subList(0, trainingEnd).stream().filter(seen).toList();
    List<String> unlabeled = ids.subList(heldOutEnd, ids.size());
    GraphFiles.write(jdk.graph(), folder);
    Path labels = writeLabels(folder.resolve("labels.csv"), training, jdk);
    Path heldOut =
        writeLabels(
            folder.resolve("held-out-labels.csv"),
            ids.subList(trainingEnd, heldOutEnd).stream().filter(seen).toList(),
            jdk);
    Path truth = writeLabels(folder.resolve("test-labels.csv"), unlabeled, jdk);

    List<String> classes =
        jdk.areas().values().stream()
            .filter(area -> !unseenAreas.contains(area))
            .distinct()
            .sorted()
            .toList();
    Path modelFile = folder.resolve("model.safetensors");
    Network model = train(jdk, training, classes, compute, progress);
    AtomicFile.write(modelFile, out -> Safetensors.write(GcnExport.stateDict(model), out));

    NodeSubject subject =
        NodeSubject.read(
            PygModel.of(modelFile),
            folder,
            GraphFiles.AS_THEY_ARE,
            labels,
            Optional.of(heldOut),
            classes,
            Progress.SILENT);
    Path bundle = folder.resolve("jdk.bundle");
    Preparation.write(
        NodePreparation.train(
            subject, NodeRecipe.named(Methods.DEFAULT), Optional.empty(), SEED, compute, progress),
        ReferenceMode.TRAINING,
        bundle,
        progress);
    return new DemoFiles(
        bundle, LabelFile.read(truth).byId(), confidence(model, jdk.graph(), unlabeled, compute));
  }

  private static Path writeLabels(Path file, List<String> ids, JdkGraph jdk) {
    CsvOutput.write(
        file,
        List.of("id", "label"),
        ids.stream().map(id -> List.of(id, requireNonNull(jdk.areas().get(id)))));
    return file;
  }

  private static Network train(
      JdkGraph jdk, List<String> ids, List<String> classes, Compute compute, Progress progress) {
    Graph graph = jdk.graph();
    progress.note(
        String.format(
            Locale.ROOT,
            "Training a GCN to sort %,d classes with %,d references into %d areas, from %,d labels",
            graph.nodes().count(),
            graph.edges().count() / 2,
            classes.size(),
            ids.size()));
    Examples examples =
        Examples.all(
            ids.stream().mapToInt(graph.nodes()::number).toArray(),
            ids.stream().mapToInt(id -> classes.indexOf(jdk.areas().get(id))).toArray());
    SplittableRandom random = Seeds.stream(SEED, "model");
    Network start =
        Network.random(
            Architecture.of(
                graph.nodes().featureNames().size(),
                Layer.Gcn.of(WIDTH),
                Layer.Gcn.of(classes.size())),
            1,
            random);
    AtomicInteger epoch = new AtomicInteger();
    return Training.run(
            start,
            graph.edges(),
            graph.nodes().features(),
            examples,
            Schedule.usual(EPOCHS),
            random,
            compute,
            () -> progress.advance("Training the model", epoch.incrementAndGet(), EPOCHS))
        .get(0);
  }

  private static Map<String, Float> confidence(
      Network model, Graph graph, List<String> ids, Compute compute) {
    Tensor answers =
        new Inference(model, graph.edges(), graph.nodes().features(), compute)
            .predict(ids.stream().mapToInt(graph.nodes()::number).toArray());
    Map<String, Float> confidence = new HashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      float[] row = answers.row(i);
      confidence.put(ids.get(i), (float) Math.exp(row[Outcome.largest(row, 0, row.length)]));
    }
    return confidence;
  }
}
