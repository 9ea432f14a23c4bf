package dev.mutarank.streams.topology;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.quality.AuditRates;
import dev.mutarank.engine.quality.internal.AuditWeights;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.AuditRecord;
import dev.mutarank.schemas.avro.Draws;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.RatesRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.internal.Counted;
import dev.mutarank.schemas.avro.internal.InputVector;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.internal.Observations;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.ranker.ActiveRanker;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts one partition's inputs, draws its audit items, and follows their labels. */
final class Auditor {
  private static final String RATES = "rates";

  /**
   * An id that keeps coming with new model versions must not outgrow its record, so its oldest
   * draws give way.
   */
  private static final int MOST_DRAWS = 50;

  private static final int MOST_COUNTS = 10;

  private final Partition partition;
  private final Task task;
  private final Observer observer;
  private final Challengers challengers;
  private final AuditWeights weights = new AuditWeights();
  private final Tallies tallies;
  private final AuditRates rates;
  private boolean changed;

  Auditor(Partition partition) {
    this.partition = partition;
    task = partition.bundle().task();
    tallies = new Tallies(partition);
    observer = new Observer(partition);
    challengers = new Challengers(partition, tallies, observer);
    AuditSettings settings = partition.limits().audits();
    Optional<RatesRecord> stored = partition.stores().rates().find(RATES);
    AuditRates.Counts counts = stored.map(Auditor::toCounts).orElse(AuditRates.Counts.NONE);
    rates = new AuditRates(settings.share(), settings.assumedLabelShare(), counts);
  }

  Challengers challengers() {
    return challengers;
  }

  /**
   * Counts an input that is new, or has a new answer, and may draw it. Returns its {@code earlier}
   * counts with this one.
   */
  List<Counted> admit(
      Appraisal appraisal,
      @Nullable InputVector vector,
      String modelVersion,
      InputEntry entry,
      List<Counted> earlier) {
    changed = true;
    Features features = appraisal.features();
    String id = features.id();
    Counted input = counted(appraisal, modelVersion, entry);
    tallies.add(input, features);
    draw(id, input);
    challengers.attachEarly(id, input);
    List<Counted> counts = new ArrayList<>(newest(earlier, MOST_COUNTS - 1));
    counts.add(input);
    observer.publish(id, counts, vector, "");
    if (vector != null && !Float.isNaN(input.getScore())) {
      observer.sample(id, input, vector);
    }
    return counts;
  }

  /**
   * An input that is scored again is not counted again, but challengers may have answered
   * meanwhile.
   */
  List<Counted> readmit(String id, @Nullable InputVector vector, List<Counted> counts) {
    if (!counts.isEmpty() && challengers.attachEarly(id, counts.get(counts.size() - 1))) {
      observer.publish(id, counts, vector, "");
    }
    return counts;
  }

  private Counted counted(Appraisal appraisal, String modelVersion, InputEntry entry) {
    Features features = appraisal.features();
    ActiveRanker.Loaded ranker = appraisal.ranker();
    Answer answer = task.answer(features);
    return new Counted(
        tallies.cohort(modelVersion, entry.getAdmittedAt()),
        entry.getAdmittedAt(),
        answer.text(),
        Observations.probabilitiesOf(answer),
        ranker.givesProbabilities() ? appraisal.line().score() : Float.NaN,
        ranker.scorer().readsVectors(),
        task.rival(features),
        (float) features.rivalShare(),
        Seeds.stream(entry.getRevision(), "audit/" + features.id()).nextDouble(),
        /* chance= */ 0.0,
        /* reserveWeight= */ 0.0,
        List.of());
  }

  private void draw(String id, Counted input) {
    double evenChance = rates.admit(task.stratum(input.getPredicted()));
    double mean = rates.meanChance();
    if (partition.limits().audits().share() == 0) {
      return;
    }
    weights.add(input.getScore());
    double weight = weights.of(input.getScore(), mean > 0 && mean < 1 ? evenChance / mean : 1);
    input.setChance(mean >= 1 ? 1 : Math.min(1, mean * weight));
    input.setReserveWeight(observer.reserves(id, input, weight) ? weight : 0);
    if (Observations.isAudit(input)) {
      partition.count("audited");
      List<AuditRecord> draws = new ArrayList<>(newest(drawsOf(id), MOST_DRAWS - 1));
      draws.add(new AuditRecord(input.getCohort(), input.getPredicted(), input.getChance(), ""));
      publish(id, draws);
    }
  }

  private static <T> List<T> newest(List<T> all, int count) {
    return all.subList(Math.max(0, all.size() - count), all.size());
  }

  boolean isDrawn(String id) {
    return !drawsOf(id).isEmpty();
  }

  /** The chance with which the input was last drawn, or 0. */
  double chanceOf(String id) {
    return drawsOf(id).stream()
        .mapToDouble(AuditRecord::getChance)
        .reduce(0, (earlier, later) -> later);
  }

  /**
   * An id stands for its latest content, so what it had before leaves both the count and the
   * sample.
   */
  void withdraw(StoredInput stored) {
    changed = true;
    ScoredRecord replaced = stored.getScored();
    List<Counted> counts = Observations.countsOf(stored);
    counts.forEach(tallies::remove);
    if (counts.isEmpty()) {
      tallies.remove(replaced);
    }
    rates.withdraw(tallies.stratumOf(replaced.getFeatures()));
    String id = replaced.getFeatures().getId();
    observer.erase(id, counts);
    if (isDrawn(id)) {
      partition.stores().audits().remove(id);
      partition.outbox().send(Topic.AUDITS, id, null);
    }
  }

  /** Removes the input from the observations. The sums that it is part of stay. */
  void erase(String id) {
    observer.erase(id, partition.stores().scored(id).map(Observations::countsOf).orElse(List.of()));
  }

  void countLabel() {
    changed = true;
    rates.countLabel();
  }

  /** Records the input's label, or with an empty one that it has none any more. */
  void onLabel(String id, String label) {
    partition
        .stores()
        .scored(id)
        .filter(
            stored ->
                !observer.publish(id, Observations.countsOf(stored), stored.getVector(), label)
                    && label.isEmpty())
        .ifPresent(unpublished -> observer.retract(id));
    List<AuditRecord> draws = drawsOf(id);
    if (!draws.isEmpty()) {
      draws.forEach(draw -> draw.setLabel(label));
      publish(id, draws);
    }
  }

  /** Counts are written on a tick and not per input, so a crash may lose one tick's worth. */
  void save() {
    if (changed) {
      changed = false;
      AuditRates.Counts counts = rates.at(partition.now());
      RatesRecord record =
          new RatesRecord(counts.inputs(), counts.labels(), counts.measured(), counts.time());
      partition.stores().rates().put(RATES, record);
      observer.dropExpired();
    }
    tallies.save();
  }

  private static AuditRates.Counts toCounts(RatesRecord kept) {
    return new AuditRates.Counts(
        kept.getInputs(), kept.getLabels(), kept.getMeasured(), kept.getTime());
  }

  private List<AuditRecord> drawsOf(String id) {
    return partition.stores().audits().find(id).map(Draws::getDraws).orElse(List.of());
  }

  private void publish(String id, List<AuditRecord> draws) {
    partition.stores().audits().put(id, new Draws(draws));
    partition.outbox().send(Topic.AUDITS, id, AvroCodec.DRAWS.encode(new Draws(draws)));
  }
}
