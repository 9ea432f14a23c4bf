package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A bundle's own labels, on which methods are fitted, and test inputs that they then order. */
record PaperTrial(Featurizer featurizer, List<Labeled> reference, List<Labeled> test, long seed) {
  /** {@code inputs} is empty for a graph. */
  static PaperTrial of(Path file, Optional<Path> inputs, Path testLabels) {
    Map<String, String> truth = LabelFile.read(testLabels).byId();
    try (Bundle bundle = Bundle.open(file);
        Compute compute = new Compute("cpu")) {
      List<String> classes = bundle.featurizer().layout().classes();
      Selection selection = new Selection(inputs, GraphFiles.AS_THEY_ARE, truth::containsKey);
      List<Labeled> test =
          bundle.features(selection, compute, Progress.SILENT).stream()
              .map(
                  one ->
                      new Labeled(one, classes.indexOf(requireNonNull(truth.get(one.id()))), true))
              .toList();
      return new PaperTrial(bundle.featurizer(), bundle.reference(), test, bundle.seed());
    }
  }

  Ordering order(String method) {
    return Ordering.of(
        test, Ranker.fit(method, featurizer, reference, seed, Progress.SILENT).load(featurizer));
  }

  /** The same trial as if the family had no mutants, in fitting and in scoring. */
  PaperTrial without(String family) {
    return new PaperTrial(featurizer, without(family, reference), without(family, test), seed);
  }

  private List<Labeled> without(String family, List<Labeled> rows) {
    return rows.stream()
        .map(
            row ->
                new Labeled(featurizer.without(family, row.features()), row.label(), row.heldOut()))
        .toList();
  }
}
