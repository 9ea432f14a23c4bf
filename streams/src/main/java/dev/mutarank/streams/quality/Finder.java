package dev.mutarank.streams.quality;

import dev.mutarank.engine.compare.internal.Paired;
import dev.mutarank.engine.quality.internal.Observed;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.engine.slices.internal.SliceReport;
import dev.mutarank.engine.slices.internal.SliceRow;
import dev.mutarank.engine.slices.internal.SliceStudy;
import dev.mutarank.engine.suspects.internal.SuspectLabels;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.internal.Findings;
import dev.mutarank.streams.internal.SampleView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the {@link Findings} of some series. Slices and suspect labels are of the bundle that has
 * had the newest input.
 */
record Finder(List<Series> all, SampleView sample, BundleNotes notes) {

  Findings findings() {
    List<LiveComparison> comparisons =
        all.stream()
            .flatMap(
                series ->
                    series.tally().paired().keySet().stream()
                        .map(challenger -> LiveComparison.of(series, challenger)))
            .toList();
    String bundle = sample.newestBundle().orElse("");
    List<Series> current =
        all.stream().filter(series -> series.span().getBundle().equals(bundle)).toList();
    Optional<SliceCatalog> catalog = notes.catalog(bundle);
    return new Findings(
        comparisons.stream().map(LiveComparison::result).toList(),
        comparisons.stream().map(LiveComparison::toLabel).toList(),
        slices(bundle, catalog.map(SliceCatalog::slices).orElse(List.of()), current)
            .without(catalog.map(known -> known.traits().unnamed()).orElse(List.of())),
        catalog.map(SliceCatalog::searchedUpTo).orElse(0L)
            >= sample.newest(bundle).newestAdmission(),
        notes.task(bundle) instanceof Classification task
            ? suspects(task.classes(), current)
            : SuspectLabels.NONE,
        Stream.concat(
                all.stream().flatMap(Series::asked),
                comparisons.stream()
                    .filter(LiveComparison::isOpen)
                    .flatMap(LiveComparison::asked)
                    .map(Paired::id))
            .distinct()
            .toList());
  }

  /**
   * A label takes the place of its input's score. Where nearly all of the sample has one, those
   * confirm the slices, which the scores alone have found.
   */
  private SliceReport slices(String bundle, List<Slice> slices, List<Series> current) {
    Map<String, String> labels = new HashMap<>();
    current.stream()
        .flatMap(Series::sightings)
        .map(Sighting::observed)
        .filter(Observed::isLabeled)
        .forEach(one -> labels.put(one.id(), one.label()));
    SampleView.Sample members = sample.all(bundle);
    Map<String, String> excerpts = new HashMap<>();
    List<SliceRow> rows = new ArrayList<>();
    List<SliceStudy.Audit> census = new ArrayList<>();
    for (SampleView.Sampled one : members.members()) {
      SliceRow checked =
          one.row().labeled(labels.getOrDefault(one.row().id(), ""), notes.task(bundle));
      excerpts.put(checked.id(), one.excerpt());
      rows.add(checked.isLabeled() ? checked : one.row());
      census.add(new SliceStudy.Audit(checked, 1, one.admittedAt()));
    }
    SliceStudy study =
        Standing.isNearlyAll(
                census.stream().filter(one -> one.row().isLabeled()).count(), rows.size())
            ? new SliceStudy(members.inputs(), SliceReport.LABELS, rows, census)
            : new SliceStudy(
                members.inputs(),
                SliceReport.SCORES,
                rows,
                current.stream().flatMap(Finder::audits).toList());
    return study
        .report(slices, sample.newestAgainstEarlier(bundle)::trend, ids -> excerpts)
        .about(notes.task(bundle));
  }

  private static Stream<SliceStudy.Audit> audits(Series series) {
    return series
        .sightings()
        .filter(one -> one.vector().length > 0 && one.drawnUpTo(series.threshold()).isAudit())
        .map(
            one -> {
              Observed audit = one.drawnUpTo(series.threshold());
              return new SliceStudy.Audit(
                  new SliceRow(
                      audit.id(),
                      one.vector(),
                      audit.answer().text(),
                      audit.label(),
                      (float) audit.wrong(series.task())),
                  1 / audit.chance(),
                  one.admittedAt());
            });
  }

  /**
   * Each label is judged by the newest score of its input, which was frozen before the label came.
   */
  private static SuspectLabels suspects(List<String> classes, List<Series> current) {
    Map<String, Integer> places =
        IntStream.range(0, classes.size())
            .boxed()
            .collect(Collectors.toMap(classes::get, place -> place));
    Map<String, Sighting> newest =
        current.stream()
            .flatMap(Series::sightings)
            .filter(
                one ->
                    !Double.isNaN(one.observed().score())
                        && places.containsKey(one.observed().label()))
            .collect(
                Collectors.toMap(
                    one -> one.observed().id(),
                    one -> one,
                    BinaryOperator.maxBy(Comparator.comparingLong(Sighting::admittedAt))));
    return SuspectLabels.of(
        classes, newest.values().stream().map(one -> opinion(one, places)).toList());
  }

  /**
   * The answer has what the score leaves and the rival its share of the score. The other classes
   * share the rest.
   */
  private static SuspectLabels.Opinion opinion(Sighting one, Map<String, Integer> places) {
    Observed input = one.observed();
    int label = places.getOrDefault(input.label(), 0);
    int answer = places.getOrDefault(input.answer().text(), -1);
    int rival = places.getOrDefault(one.rival(), label);
    double rivals = input.score() * (places.size() == 2 ? 1 : one.rivalShare());
    IntToDoubleFunction probability =
        c ->
            c == answer
                ? 1 - input.score()
                : c == rival ? rivals : (input.score() - rivals) / Math.max(1, places.size() - 2);
    return SuspectLabels.Opinion.of(input.id(), label, places.size(), probability);
  }
}
