package dev.mutarank.streams.quality;

import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.engine.slices.internal.Changes;
import dev.mutarank.engine.slices.internal.SliceReport;
import dev.mutarank.streams.internal.Findings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The report as metrics. Each model version has two spans: "window" is its newest, and "total" all
 * that are kept. An estimate with too few labels is absent.
 */
final class QualityGauges {
  private static final int MOST_VERSIONS = 20;

  private final Map<String, MultiGauge> gauges = new HashMap<>();
  private final MeterRegistry metrics;

  QualityGauges(MeterRegistry metrics) {
    this.metrics = metrics;
  }

  void show(QualityReport report, Findings findings) {
    Rows rows = new Rows();
    newest(report.windows()).forEach(window -> add(rows, window, "window"));
    newest(report.totals()).forEach(total -> add(rows, total, "total"));
    add(rows, findings);
    for (String name : rows.byName.keySet()) {
      gauges.computeIfAbsent(name, key -> MultiGauge.builder("mutarank." + key).register(metrics));
    }
    gauges.forEach(
        (name, gauge) -> gauge.register(rows.byName.getOrDefault(name, List.of()), true));
  }

  private static Collection<Quality> newest(List<Quality> reports) {
    Map<String, Quality> byVersion = new HashMap<>();
    reports.stream()
        .sorted(Comparator.comparingLong(Quality::to).reversed())
        .takeWhile(quality -> byVersion.size() < MOST_VERSIONS)
        .forEachOrdered(quality -> byVersion.putIfAbsent(quality.modelVersion(), quality));
    return byVersion.values();
  }

  private static void add(Rows rows, Quality quality, String span) {
    Tags tags = Tags.of("model_version", quality.modelVersion(), "span", span);
    rows.add("accuracy", tags, quality.accuracy());
    Optional.ofNullable(quality.labelFreeAccuracy())
        .ifPresent(value -> rows.add("label.free.accuracy", tags, value));
    rows.add("audits.drawn", tags, quality.audits());
    rows.add("audits.labeled", tags, (double) quality.labeled());
    rows.add("drift.alarm", tags, quality.drift().equals(Quality.ALARM) ? 1 : 0);
    quality
        .killRates()
        .forEach((family, rate) -> rows.add("kill.rate", tags.and("family", family), rate));
    rows.add("accuracy.fell", tags, quality.fell() ? 1 : 0);
    quality.moved().forEach(column -> rows.add("drift.column", tags.and("column", column), 1));
    Optional.ofNullable(quality.standing()).ifPresent(standing -> add(rows, standing, tags));
    for (Quality.OfClass one : quality.classes()) {
      rows.add("precision", tags.and("class", one.name()), one.precision());
      rows.add("recall", tags.and("class", one.name()), one.recall());
    }
  }

  private static void add(Rows rows, Standing standing, Tags tags) {
    rows.add("labels.needed", tags, standing.labelsNeeded());
    standing
        .measures()
        .figures()
        .forEach((figure, value) -> rows.add("measure", tags.and("measure", figure), value));
    standing
        .measures()
        .f1ByTag()
        .forEach((tag, value) -> rows.add("tag.f1", tags.and("tag", tag), value));
    for (Standing.OfClass one : standing.classes()) {
      Tags own = tags.and("class", one.name());
      Optional.ofNullable(one.labelFreePrecision())
          .ifPresent(value -> rows.add("label.free.precision", own, value));
      Optional.ofNullable(one.labelFreeRecall())
          .ifPresent(value -> rows.add("label.free.recall", own, value));
    }
  }

  /** A slice's words may hold an input's content, so metrics name it by its number alone. */
  private static void add(Rows rows, Findings findings) {
    Map<Tags, ModelComparison> newest = new HashMap<>();
    findings.comparisons().stream()
        .skip(Math.max(0, findings.comparisons().size() - MOST_VERSIONS))
        .forEach(
            one ->
                newest.put(
                    Tags.of("champion", one.champion(), "challenger", one.challenger()), one));
    newest.forEach(
        (tags, one) -> {
          rows.add("comparison.difference", tags, one.difference());
          rows.add("comparison.labels", tags, one.labels());
          rows.add(
              "comparison.verdict",
              tags,
              one.verdict().equals(Duel.BETTER) ? 1 : one.verdict().equals(Duel.WORSE) ? -1 : 0);
        });
    for (SliceReport.Found slice : findings.slices().slices()) {
      Tags tags = Tags.of("slice", String.valueOf(slice.number()));
      rows.add("slice.error.rate", tags, slice.errorRate());
      rows.add("slice.mistakes", tags, (double) slice.mistakes());
      rows.add("slice.confirmed", tags, slice.status().equals(SliceReport.CONFIRMED) ? 1 : 0);
      rows.add("slice.growing", tags, Changes.isRising(slice.trend()) ? 1 : 0);
    }
    rows.add("suspect.labels", Tags.empty(), findings.suspects().likelyWrong());
  }

  private static final class Rows {
    final Map<String, List<MultiGauge.Row<?>>> byName = new HashMap<>();

    void add(String name, Iterable<Tag> tags, double value) {
      byName
          .computeIfAbsent(name, key -> new ArrayList<>())
          .add(MultiGauge.Row.of(Tags.of(tags), value));
    }

    void add(String name, Tags tags, @Nullable Interval interval) {
      if (interval != null) {
        add(name, tags.and("bound", "estimate"), interval.value());
        add(name, tags.and("bound", "low"), interval.low());
        add(name, tags.and("bound", "high"), interval.high());
      }
    }
  }
}
