package dev.mutarank.streams.quality;

import dev.mutarank.engine.quality.AuditSample;
import dev.mutarank.engine.quality.Drift;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.schemas.avro.Cohort;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How good one model version was over a span of time, as the quality topic and route give it. An
 * estimate is null where there are too few labels.
 *
 * @param from milliseconds since 1970, as is {@code to}
 * @param audits how many audit items were drawn, of which {@code labeled} have a label
 * @param status "ok", or "too few labels" for the accuracy
 * @param labelFreeAccuracy one minus the mean score
 * @param drift "alarm", "steady" or "too few inputs"
 */
public record Quality(
    int format,
    String modelVersion,
    String bundle,
    long from,
    long to,
    long inputs,
    int audits,
    long labeled,
    String status,
    @Nullable Interval accuracy,
    @Nullable Double labelFreeAccuracy,
    List<OfClass> classes,
    Map<String, Double> killRates,
    String drift) {
  public static final int FORMAT = 1;
  public static final String TOO_FEW_LABELS = "too few labels";
  public static final String ALARM = "alarm";

  /** One class's estimates. */
  public record OfClass(String name, @Nullable Interval precision, @Nullable Interval recall) {}

  static Quality of(Cohort span, Tally tally, List<AuditSample.Item> audits, Drift drift) {
    AuditSample sample = new AuditSample(tally.predicted(), audits);
    Optional<Interval> accuracy = sample.accuracy();
    Map<String, Double> killRates = new TreeMap<>();
    tally.kills().forEach((family, rates) -> killRates.put(family, rates.mean()));
    return new Quality(
        FORMAT,
        span.getModelVersion(),
        span.getBundle(),
        span.getStart(),
        span.getStart() + span.getLength(),
        tally.predicted().values().stream().mapToLong(Long::longValue).sum(),
        audits.size(),
        audits.stream().filter(item -> !item.label().isEmpty()).count(),
        accuracy.isPresent() ? "ok" : TOO_FEW_LABELS,
        accuracy.orElse(null),
        tally.scores().count() == 0 ? null : 1 - tally.scores().mean(),
        sample.classes().stream()
            .map(
                name ->
                    new OfClass(
                        name,
                        sample.precision(name).orElse(null),
                        sample.recall(name).orElse(null)))
            .toList(),
        killRates,
        drift.name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  /** The key of its record on the quality topic. */
  String key() {
    return Tally.key(new Cohort(from, to - from, modelVersion, bundle));
  }
}
