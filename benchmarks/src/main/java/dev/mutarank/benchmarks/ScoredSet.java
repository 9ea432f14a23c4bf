package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.quality.internal.Observed;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.slices.internal.SliceRow;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Test inputs as a bundle scores them, with their labels. */
record ScoredSet(
    Classification task, Traits traits, List<SliceRow> rows, Map<String, String> truth) {
  /** Through the launcher. */
  static Path prepare(Arguments prepare) throws IOException, InterruptedException {
    Path file = Scratch.temporaryFile(".bundle");
    TimedCommand.run(prepare.with("--out", file));
    return file;
  }

  /** Logged {@code predictions} are trusted, since some benchmarks spoil them on purpose. */
  static ScoredSet of(
      Path file, Path inputs, Optional<Path> predictions, Map<String, String> truth) {
    try (Bundle bundle =
            Bundle.open(
                file,
                (own, classes) ->
                    new Policy(
                        own.decision(),
                        own.costs(),
                        own.firstPass(),
                        own.timeField(),
                        own.loggedOrder(),
                        own.positiveClass(),
                        true));
        Compute compute = new Compute("cpu")) {
      Classification task = (Classification) bundle.task();
      Scorer scorer = bundle.ranker().load(bundle.featurizer());
      List<SliceRow> rows = new ArrayList<>();
      bundle.forEach(
          new Selection(
              Optional.of(inputs),
              GraphFiles.AS_THEY_ARE,
              id -> true,
              TableFiles.AS_THEY_ARE,
              predictions,
              false),
          compute,
          Progress.SILENT,
          input -> rows.add(SliceRow.of(input, task, scorer)));
      return new ScoredSet(task, bundle.traits(), rows, truth);
    }
  }

  boolean isWrong(SliceRow row) {
    return !row.predicted().equals(truth.get(row.id()));
  }

  /** Each with its label, and not yet drawn. */
  Observed observed(SliceRow row) {
    return new Observed(
        row.id(), Answer.bare(row.predicted()), row.loss(), 0, truth.getOrDefault(row.id(), ""));
  }
}
