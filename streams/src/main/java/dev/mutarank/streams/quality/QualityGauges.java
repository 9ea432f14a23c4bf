package dev.mutarank.streams.quality;

import dev.mutarank.engine.quality.Interval;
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

  void show(QualityReport report) {
    Rows rows = new Rows();
    newest(report.windows()).forEach(window -> add(rows, window, "window"));
    newest(report.totals()).forEach(total -> add(rows, total, "total"));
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
    for (Quality.OfClass one : quality.classes()) {
      rows.add("precision", tags.and("class", one.name()), one.precision());
      rows.add("recall", tags.and("class", one.name()), one.recall());
    }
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
