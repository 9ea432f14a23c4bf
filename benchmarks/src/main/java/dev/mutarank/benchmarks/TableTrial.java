package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.table.ModelFiles;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One model on one table, prepared and ranked as the commands would.
 *
 * @param data holds train.csv.gz and test.csv.gz, which may be altered ones
 * @param home holds the labels and the models
 */
record TableTrial(Path home, Path data, String model) {

  Path modelFile() {
    return Stream.of(".onnx", ".json", ".ubj")
        .map(ending -> home.resolve("models/" + model + ending))
        .filter(Files::exists)
        .findFirst()
        .orElseThrow();
  }

  /** {@code labels} are some or all of the training labels. */
  Trial.Result run(String recipe, Path labels, long seed) throws IOException {
    Path file = Files.createTempFile("table", ".bundle");
    try (Compute compute = new Compute("cpu")) {
      TableSubject subject =
          read(home, Optional.of(modelFile()), data.resolve("train.csv.gz"), labels, compute);
      Preparation.write(
          TableKind.train(subject, TableRecipe.named(recipe), seed, compute, Progress.SILENT),
          ReferenceMode.AUTO,
          file,
          Progress.SILENT);
      return evaluate(file);
    } finally {
      Files.delete(file);
    }
  }

  /** The classes are those of all training labels in {@code home}, since a part may lack one. */
  static TableSubject read(
      Path home, Optional<Path> model, Path rows, Path labels, Compute compute) {
    List<String> classes =
        ClassNames.sorted(
            Set.copyOf(LabelFile.read(home.resolve("train-labels.csv")).byId().values()));
    return TableSubject.read(
        model.map(file -> ModelFiles.read(file.toString(), "", Progress.SILENT)),
        new TableSubject.Sources(
            rows, Optional.of(labels), Optional.empty(), TableFiles.AS_THEY_ARE),
        classes,
        known -> classes,
        compute,
        Progress.SILENT);
  }

  private Trial.Result evaluate(Path file) {
    try (Bundle bundle = Bundle.open(file);
        Compute compute = new Compute("cpu")) {
      Selection test =
          new Selection(
              Optional.of(data.resolve("test.csv.gz")), GraphFiles.AS_THEY_ARE, id -> true);
      Map<String, String> truth = LabelFile.read(home.resolve("test-labels.csv")).byId();
      return Trial.Result.of(bundle, bundle.features(test, compute, Progress.SILENT), truth);
    }
  }
}
