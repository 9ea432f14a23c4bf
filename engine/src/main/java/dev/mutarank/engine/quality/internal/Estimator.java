package dev.mutarank.engine.quality.internal;

import dev.mutarank.engine.quality.AuditSample;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.task.internal.Checked;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import java.util.List;
import java.util.Optional;

/**
 * Chooses what each figure of a {@link Standing} rests on. A label that is no audit's may have been
 * picked for being a mistake, so it only narrows what is possible.
 */
final class Estimator {
  private static final int FEWEST_AUDITS = 30;
  private static final int FEWEST_FOR_MEASURES = 200;
  private static final double MOST_UNKNOWN = 0.2;

  private final Task task;
  private final Population population;
  private final List<Observed> labeled;
  private final List<Observed> audits;
  private final AuditSample sample;
  private final long inputs;

  Estimator(Task task, Population population, List<Observed> observed) {
    this.task = task;
    this.population = population;
    labeled = observed.stream().filter(Observed::isLabeled).toList();
    audits = observed.stream().filter(Observed::isAudit).toList();
    sample = new AuditSample(population.answers(), audits.stream().map(this::item).toList());
    inputs = population.size();
  }

  Standing standing() {
    Optional<Interval> audited = audited();
    Optional<Interval> accuracy = audited.map(this::withinPossible).or(this::counted);
    String basis =
        accuracy.isEmpty()
            ? Standing.SCORES
            : labeled.size() == inputs
                ? Standing.ALL_LABELS
                : audited.isEmpty() || Standing.isNearlyAll(labeled.size(), inputs)
                    ? Standing.MOST_LABELS
                    : Standing.AUDITS;
    return new Standing(
        inputs,
        labeled.size(),
        labeled.stream().filter(one -> task.isStray(one.label())).count(),
        audits.size(),
        (int) audits.stream().filter(Observed::isLabeled).count(),
        basis,
        accuracy.orElse(null),
        accuracy.isPresent() ? 0 : Math.max(1, labelsNeeded()),
        population.scored() > 0 ? 1 - population.expectedMistakes() / population.scored() : null,
        task.measure(representative(audited.isPresent())),
        task instanceof Classification
            ? new ClassFigures(population, isMostlyLabeled() ? labeled : List.of(), sample).all()
            : List.of());
  }

  /** An item is right where its label names its stratum. */
  private AuditSample.Item item(Observed audit) {
    String stratum = task.stratum(audit.answer().text());
    return new AuditSample.Item(
        stratum, audit.chance(), audit.wrong(task) == 0 ? stratum : audit.label());
  }

  /** Audits that were drawn without a score keep the estimator that needs none. */
  private Optional<Interval> audited() {
    if (!population.isScored() || audits.stream().anyMatch(audit -> Double.isNaN(audit.score()))) {
      return sample.accuracy();
    }
    return labelsNeeded() > 0
        ? Optional.empty()
        : Optional.of(new ScoredAudits(task, population, audits).accuracy());
  }

  private int labelsNeeded() {
    double all = audits.stream().mapToDouble(audit -> 1 / audit.chance()).sum();
    List<Observed> waiting = audits.stream().filter(audit -> !audit.isLabeled()).toList();
    double unknown = waiting.stream().mapToDouble(audit -> 1 / audit.chance()).sum();
    int needed = 0;
    for (; needed < waiting.size() && unknown > MOST_UNKNOWN * all; needed++) {
      unknown -= 1 / waiting.get(needed).chance();
    }
    return Math.max(needed, FEWEST_AUDITS - (audits.size() - waiting.size()));
  }

  /** A stream's labels may be read a moment before its counts. */
  private boolean isConsistent() {
    return inputs > 0 && labeled.size() <= inputs;
  }

  private Optional<Interval> counted() {
    return isMostlyLabeled() ? Optional.of(possible()) : Optional.empty();
  }

  private boolean isMostlyLabeled() {
    return isConsistent() && inputs - labeled.size() <= MOST_UNKNOWN * inputs;
  }

  /**
   * The ends are certain. Between them, the unlabeled inputs count by their scores, or else as the
   * labeled ones do.
   */
  private Interval possible() {
    double right = labeled.stream().mapToDouble(one -> 1 - one.wrong(task)).sum();
    long open = inputs - labeled.size();
    double byScores =
        open - population.expectedMistakes() + labeled.stream().mapToDouble(Observed::score).sum();
    double guess =
        population.isScored() && !Double.isNaN(byScores)
            ? byScores
            : open * right / Math.max(1, labeled.size());
    return new Interval(
        (right + Math.max(0, Math.min((double) open, guess))) / inputs,
        right / inputs,
        (right + open) / inputs);
  }

  private Interval withinPossible(Interval estimate) {
    if (!isConsistent()) {
      return estimate;
    }
    Interval possible = possible();
    double low = Math.max(estimate.low(), possible.low());
    double high = Math.min(estimate.high(), possible.high());
    double value = isMostlyLabeled() ? possible.value() : estimate.value();
    return low > high || Standing.isNearlyAll(labeled.size(), inputs)
        ? possible
        : new Interval(Math.max(low, Math.min(high, value)), low, high);
  }

  private List<Checked> representative(boolean auditsCount) {
    if (Standing.isNearlyAll(labeled.size(), inputs)) {
      return labeled.stream().map(one -> new Checked(one.answer(), one.label(), 1)).toList();
    }
    List<Checked> answered =
        labeled.stream()
            .filter(Observed::isAudit)
            .map(one -> new Checked(one.answer(), one.label(), 1 / one.chance()))
            .toList();
    return auditsCount && answered.size() >= FEWEST_FOR_MEASURES ? answered : List.of();
  }
}
