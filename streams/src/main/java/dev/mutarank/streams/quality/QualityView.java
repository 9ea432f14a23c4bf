package dev.mutarank.streams.quality;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.quality.AuditSample;
import dev.mutarank.engine.quality.Drift;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.AuditRecord;
import dev.mutarank.schemas.avro.Cohort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the partitions' tallies and audits into a report. Not thread-safe. */
public final class QualityView {
  private static final Logger LOG = LoggerFactory.getLogger(QualityView.class);

  /** Short of the topics' retention, so that no window is seen with some of its audits gone. */
  private static final Duration KEPT = Duration.ofDays(90);

  private static final int MOST_WINDOWS = 100;
  private static final int BASELINE_WINDOWS = 7;

  private final Map<Cohort, Map<String, Tally>> tallies = new HashMap<>();
  private final Map<String, List<AuditRecord>> audits = new HashMap<>();
  private @Nullable QualityReport report;

  public void onTally(String key, byte @Nullable [] value) {
    read(AvroCodec.TALLY, key, value)
        .ifPresent(
            part ->
                tallies
                    .computeIfAbsent(part.getCohort(), cohort -> new HashMap<>())
                    .put(key, Tally.of(part)));
  }

  public void onAudit(String id, byte @Nullable [] value) {
    audits.remove(id);
    read(AvroCodec.DRAWS, id, value).ifPresent(found -> audits.put(id, found.getDraws()));
  }

  /** The same object for as long as nothing has changed. */
  public QualityReport report() {
    if (report == null) {
      dropOldWindows();
      Map<Cohort, List<AuditRecord>> drawn =
          audits.values().stream()
              .flatMap(List::stream)
              .collect(Collectors.groupingBy(AuditRecord::getCohort));
      List<Quality> windows = new ArrayList<>();
      List<Quality> totals = new ArrayList<>();
      tallies.keySet().stream()
          .sorted(Comparator.comparingLong(Cohort::getStart).thenComparing(Tally::key))
          .collect(
              Collectors.groupingBy(
                  cohort -> List.of(cohort.getBundle(), cohort.getModelVersion()),
                  LinkedHashMap::new,
                  Collectors.toList()))
          .values()
          .forEach(
              series -> {
                for (int i = 0; i < series.size(); i++) {
                  windows.add(quality(series.subList(i, i + 1), drawn, drift(series, i)));
                }
                totals.add(quality(series, drawn, drift(series, series.size() - 1)));
              });
      windows.sort(Comparator.comparingLong(Quality::from));
      report = new QualityReport(List.copyOf(windows), List.copyOf(totals));
    }
    return report;
  }

  private void dropOldWindows() {
    long oldest =
        tallies.keySet().stream()
            .map(Cohort::getStart)
            .distinct()
            .sorted(Comparator.reverseOrder())
            .skip(MOST_WINDOWS - 1)
            .limit(1)
            .reduce(System.currentTimeMillis() - KEPT.toMillis(), Math::max);
    tallies.keySet().removeIf(cohort -> cohort.getStart() < oldest);
    audits
        .values()
        .removeIf(draws -> draws.stream().allMatch(draw -> draw.getCohort().getStart() < oldest));
  }

  private Quality quality(List<Cohort> cohorts, Map<Cohort, List<AuditRecord>> drawn, Drift drift) {
    Cohort first = cohorts.get(0);
    Cohort last = cohorts.get(cohorts.size() - 1);
    return Quality.of(
        new Cohort(
            first.getStart(),
            last.getStart() + last.getLength() - first.getStart(),
            first.getModelVersion(),
            first.getBundle()),
        sum(cohorts),
        cohorts.stream()
            .flatMap(cohort -> drawn.getOrDefault(cohort, List.of()).stream())
            .map(
                audit ->
                    new AuditSample.Item(audit.getPredicted(), audit.getChance(), audit.getLabel()))
            .toList(),
        drift);
  }

  private Drift drift(List<Cohort> series, int window) {
    return Drift.of(
        sum(series.subList(window, window + 1)).kills(),
        sum(series.subList(Math.max(0, window - BASELINE_WINDOWS), window)).kills());
  }

  private Tally sum(List<Cohort> cohorts) {
    return Tally.sum(
        cohorts.stream().flatMap(cohort -> requireNonNull(tallies.get(cohort)).values().stream()));
  }

  private <T extends org.apache.avro.specific.SpecificRecordBase> Optional<T> read(
      AvroCodec<T> codec, String key, byte @Nullable [] value) {
    report = null;
    try {
      return Optional.ofNullable(value).map(codec::decode);
    } catch (BadRecordException e) {
      LOG.warn("Skipped the quality record {}: {}", BadInputException.quote(key), e.getMessage());
      return Optional.empty();
    }
  }
}
