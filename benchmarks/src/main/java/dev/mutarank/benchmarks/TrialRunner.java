package dev.mutarank.benchmarks;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.node.NodePreparation;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs trials as {@code prepare} and {@code evaluate} would, and keeps each result in a folder. */
final class TrialRunner {
  private final Places places;
  private final Path folder;
  private final boolean resume;
  private final Map<Trial, Trial.Result> results = new HashMap<>();
  private final Map<String, Graph> graphs = new HashMap<>();
  private @Nullable Previous previous;

  private record Previous(Trial trial, Trained trained) {}

  TrialRunner(Places places, Path folder, boolean resume) {
    this.places = places;
    this.folder = folder;
    this.resume = resume;
  }

  Trial.Result result(Trial trial) {
    return results.computeIfAbsent(trial, this::loadOrRun);
  }

  private Trial.Result loadOrRun(Trial trial) {
    Path file = folder.resolve(trial.name() + ".json");
    try {
      if (resume && Files.exists(file)) {
        return Json.parse(Files.readAllBytes(file), Trial.Result.class);
      }
      long start = System.nanoTime();
      Trial.Result result = run(trial);
      AtomicFile.write(file, out -> out.write(Json.bytes(result)));
      System.err.printf(
          "%s: APFD %.4f, confidence %.4f, in %.0f s%n",
          trial.name(),
          result.ranked().apfd(),
          result.confidence().apfd(),
          (System.nanoTime() - start) / 1e9);
      return result;
    } catch (IOException e) {
      throw BadInputException.cannot("use", file, e);
    }
  }

  private Trial.Result run(Trial trial) throws IOException {
    Path file = folder.resolve("trial.bundle");
    try (Compute compute = new Compute("auto")) {
      NodeSubject subject = subject(trial);
      Trained trained =
          previous != null && trial.sharesMutantsWith(previous.trial())
              ? NodePreparation.forModel(previous.trained(), subject, compute)
              : NodePreparation.train(
                  subject,
                  NodeRecipe.named(trial.recipe()),
                  Optional.empty(),
                  trial.seed(),
                  compute,
                  Progress.SILENT);
      previous = trial.recipe().equals(Methods.DEFAULT) ? new Previous(trial, trained) : null;
      Preparation.write(trained, ReferenceMode.AUTO, file, Progress.SILENT);
      return score(
          trial,
          file,
          trained.kind(),
          LabelFile.read(places.graph(trial.dataset()).resolve("test-labels.csv")).byId());
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** The only step that sees test labels. */
  private static Trial.Result score(
      Trial trial, Path file, Kind<?> kind, Map<String, String> truth) {
    try (Bundle bundle = Bundle.open(file)) {
      List<Features> features =
          bundle.features(kind, truth.keySet().stream().map(Input::of).toList(), Progress.SILENT);
      return trial.labels() == Trial.ALL_LABELS
          ? Trial.Result.of(bundle, features, truth)
          : Trial.Result.againstLeastConfidence(bundle, features, truth);
    }
  }

  private NodeSubject subject(Trial trial) {
    Path data = places.graph(trial.dataset());
    Network model =
        PygModel.of(data.resolve("models").resolve(trial.model() + ".safetensors"))
            .load(Progress.SILENT);
    Optional<Path> edges =
        Optional.of(trial.attack())
            .filter(attack -> !attack.equals(Trial.CLEAN))
            .map(attack -> data.resolve("attacks").resolve(attack + ".csv"));
    Graph clean =
        graphs.computeIfAbsent(
            trial.dataset(), name -> GraphFiles.AS_THEY_ARE.read(data, Progress.SILENT));
    List<Map.Entry<String, String>> all =
        List.copyOf(LabelFile.read(data.resolve("train-labels.csv")).byId().entrySet());
    List<String> classes =
        ClassNames.resolve(
            List.of(),
            all.stream().map(Map.Entry::getValue).toList(),
            model.architecture().classes(),
            data);
    Map<String, Integer> labels =
        Seeds.sample(all, trial.labels(), Seeds.stream(trial.seed(), "labels")).stream()
            .collect(
                Collectors.toMap(Map.Entry::getKey, label -> classes.indexOf(label.getValue())));
    return new NodeSubject(
        model,
        new GraphFiles(edges, false, List.of()).rewire(clean, Progress.SILENT),
        classes,
        labels,
        Set.of());
  }
}
