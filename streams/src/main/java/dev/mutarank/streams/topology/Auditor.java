package dev.mutarank.streams.topology;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.quality.AuditRates;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.AuditRecord;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.schemas.avro.Draws;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.RatesRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.kafka.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Draws one partition's audit items, and follows their labels. */
final class Auditor {
  private static final String RATES = "rates";

  private final Partition partition;
  private final Tallies tallies;
  private final AuditRates rates;
  private boolean changed;

  Auditor(Partition partition) {
    this.partition = partition;
    tallies = new Tallies(partition);
    AuditSettings settings = partition.limits().audits();
    Optional<RatesRecord> stored = partition.stores().rates().find(RATES);
    AuditRates.Counts counts = stored.map(Auditor::toCounts).orElse(AuditRates.Counts.NONE);
    rates = new AuditRates(settings.share(), settings.assumedLabelShare(), counts);
  }

  /** Counts a new input, and may draw it. The chance depends on the predicted class alone. */
  void admit(Features features, String predicted, String modelVersion, InputEntry entry) {
    changed = true;
    Cohort cohort = tallies.add(features, predicted, modelVersion, entry.getAdmittedAt());
    double chance = rates.admit(predicted);
    if (Seeds.stream(entry.getRevision(), "audit/" + features.id()).nextDouble() < chance) {
      partition.count("audited");
      List<AuditRecord> draws = new ArrayList<>(drawsOf(features.id()));
      draws.add(new AuditRecord(cohort, predicted, chance, ""));
      publish(features.id(), draws);
    }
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
  void withdraw(ScoredRecord replaced) {
    changed = true;
    tallies.remove(replaced);
    String id = replaced.getFeatures().getId();
    if (isDrawn(id)) {
      partition.stores().audits().remove(id);
      partition.outbox().send(Topic.AUDITS, id, null);
    }
  }

  void countLabel() {
    changed = true;
    rates.countLabel();
  }

  /** Records the label if the input is an audit item. */
  void onLabel(String id, String label) {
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
      tallies.save();
    }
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
