package dev.mutarank.streams.topology;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.quality.AuditRates;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.AuditRecord;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.RatesRecord;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.kafka.Topic;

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
    AuditRates.Counts counts =
        partition
            .ledger()
            .rates()
            .find(RATES)
            .map(
                kept ->
                    new AuditRates.Counts(
                        kept.getInputs(), kept.getLabels(), kept.getMeasured(), kept.getTime()))
            .orElse(AuditRates.Counts.NONE);
    rates = new AuditRates(settings.share(), settings.assumedLabelShare(), counts);
  }

  /**
   * Counts a new input, and says whether it is drawn. Of its features, only the answer has a say.
   */
  boolean admit(Features features, String modelVersion, InputEntry entry) {
    changed = true;
    String predicted = partition.bundle().featurizer().layout().classes().get(features.answer());
    Cohort cohort = tallies.add(features, modelVersion, entry.getAdmittedAt());
    double chance = rates.admit(predicted);
    boolean drawn =
        Seeds.stream(entry.getRevision(), "audit/" + features.id()).nextDouble() < chance;
    if (drawn) {
      partition.count("audited");
      publish(features.id(), new AuditRecord(cohort, predicted, chance, ""));
    } else {
      // An earlier content of this id may have been drawn; a label from now on is not about that.
      partition.ledger().audits().remove(features.id());
    }
    return drawn;
  }

  void countLabel() {
    changed = true;
    rates.countLabel();
  }

  /** Records the label if the input is an audit item. */
  void onLabel(LabelRecord label) {
    partition
        .ledger()
        .audits()
        .find(label.getId())
        .ifPresent(
            audit -> {
              audit.setLabel(label.getLabel());
              publish(label.getId(), audit);
            });
  }

  /** Counts are written on a tick and not per input, so a crash may lose one tick's worth. */
  void save() {
    if (changed) {
      changed = false;
      AuditRates.Counts counts = rates.at(partition.now());
      partition
          .ledger()
          .rates()
          .put(
              RATES,
              new RatesRecord(counts.inputs(), counts.labels(), counts.measured(), counts.time()));
      tallies.save();
    }
  }

  private void publish(String id, AuditRecord audit) {
    partition.ledger().audits().put(id, audit);
    partition.outbox().send(Topic.AUDITS, id, AvroCodec.AUDIT.encode(audit));
  }
}
