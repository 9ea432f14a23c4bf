package dev.mutarank.app.internal.answers;

import dev.mutarank.app.internal.offline.BundleOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.quality.internal.SmallestKeys;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.engine.slices.internal.SliceReport;
import dev.mutarank.engine.slices.internal.SliceRow;
import dev.mutarank.engine.slices.internal.SliceSearch;
import dev.mutarank.engine.slices.internal.SliceStudy;
import dev.mutarank.engine.slices.internal.Spreading;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.engine.task.internal.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Scores a batch for the search of slices, and keeps the labels that find a slice apart from those
 * that confirm it.
 */
final class BatchSlices {
  /** Of more inputs than this, a random sample is scored and searched. */
  private static final int SAMPLE = 100_000;

  private final Bundle bundle;
  private final Task task;
  private final Traits traits;
  private final GivenLabels labels;
  private final boolean keepsQueue;
  private final SmallestKeys<Scored> sample;
  private final List<Scored> drawn = new ArrayList<>();
  private final List<Map.Entry<Ranked, SliceRow>> lines = new ArrayList<>();
  private final Set<String> met = new HashSet<>();
  private long inputs;

  /** The checked row has the label's verdict as its loss, or NaN without one. */
  private record Scored(SliceRow guessed, SliceRow checked) {
    boolean isLabeled() {
      return checked.isLabeled();
    }

    SliceRow best() {
      return isLabeled() ? checked : guessed;
    }
  }

  /** A queue needs the score of every input. */
  BatchSlices(Bundle bundle, GivenLabels labels, boolean keepsQueue) {
    this.bundle = bundle;
    this.labels = labels;
    this.keepsQueue = keepsQueue;
    task = bundle.task();
    traits = bundle.traits();
    sample = new SmallestKeys<>(SAMPLE);
  }

  void score(BundleOptions options, Progress progress) {
    if (!Methods.named(bundle.ranker().method()).givesProbabilities()) {
      throw new BadInputException(
          "slices need scores that are probabilities, which "
              + bundle.ranker().method()
              + " does not give; prepare the bundle with the default recipe");
    }
    labels.check(task, progress);
    Scorer scorer = bundle.ranker().load(bundle.featurizer());
    Reasons reasons = bundle.reasons();
    options.forEach(bundle, this::count, progress, input -> add(input, scorer, reasons));
    if (sample.items().isEmpty()) {
      throw new BadInputException("there is no input to search; check --inputs");
    }
    labels.checkIds(met::contains, inputs, progress);
  }

  Traits traits() {
    return traits;
  }

  /**
   * With nearly all labels, one half finds the slices. Otherwise the scores do, with any label that
   * will not confirm them.
   */
  List<Slice> search() {
    List<Scored> rows = sample.items();
    return SliceSearch.find(
        traits,
        isComplete(rows)
            ? rows.stream().filter(row -> !confirms(row)).map(Scored::best).toList()
            : rows.stream().map(this::unconfirming).toList());
  }

  SliceStudy study() {
    GivenLabels own = labels.among(met::contains);
    List<Scored> rows = sample.items();
    return isComplete(rows)
        ? new SliceStudy(
            inputs,
            SliceReport.LABELS,
            rows.stream().map(Scored::best).toList(),
            rows.stream()
                .filter(BatchSlices::confirms)
                .map(row -> new SliceStudy.Audit(row.checked(), 1, 0))
                .toList())
        : new SliceStudy(
            inputs,
            SliceReport.SCORES,
            rows.stream().map(Scored::best).toList(),
            drawn.stream()
                .map(
                    row ->
                        new SliceStudy.Audit(
                            row.checked(), 1 / own.chanceOf(row.checked().id(), inputs), 0))
                .toList());
  }

  /** The unlabeled inputs of one slice, or with 0 all of them, spread across the slices. */
  List<Ranked> queue(List<Slice> slices, int only) {
    if (only > slices.size()) {
      throw new BadInputException(
          "--slice is %d, but %d slices were found; name one of those"
              .formatted(only, slices.size()));
    }
    lines.sort(Map.Entry.comparingByKey(Ranked.ORDER));
    Stream<Map.Entry<Ranked, SliceRow>> chosen =
        only > 0
            ? lines.stream().filter(line -> slices.get(only - 1).holds(line.getValue()))
            : new Spreading()
                    .next(
                        lines.iterator(),
                        line -> SliceCatalog.numbersOf(line.getValue(), slices),
                        lines.size(),
                        any -> true)
                    .stream();
    return chosen.map(Map.Entry::getKey).toList();
  }

  /** Counts an input, and says whether it must be scored. */
  private boolean count(String id) {
    inputs++;
    if (labels.isDrawn(id) || !labels.of(id).isEmpty()) {
      met.add(id);
    }
    return keepsQueue || labels.isDrawn(id) || keyOf(id) < sample.threshold();
  }

  private void add(Features input, Scorer scorer, Reasons reasons) {
    String id = input.id();
    String label = labels.of(id);
    SliceRow guessed = SliceRow.of(input, task, scorer);
    Scored row = new Scored(guessed, guessed.labeled(label, task));
    sample.offer(keyOf(id), row);
    if (labels.isDrawn(id)) {
      drawn.add(row);
    }
    if (keepsQueue && label.isEmpty()) {
      Ranked line = reasons.line(input, scorer);
      lines.add(Map.entry(line.because(line.reason().intern()), row.guessed()));
    }
  }

  private SliceRow unconfirming(Scored row) {
    return labels.isDrawn(row.guessed().id()) ? row.guessed() : row.best();
  }

  private static boolean isComplete(List<Scored> rows) {
    return Standing.isNearlyAll(rows.stream().filter(Scored::isLabeled).count(), rows.size());
  }

  private static boolean confirms(Scored row) {
    return SmallestKeys.keyOf("confirm", row.checked().id()) < 0.5;
  }

  private static double keyOf(String id) {
    return SmallestKeys.keyOf("sample", id);
  }
}
