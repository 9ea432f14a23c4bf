package dev.mutarank.streams.topology;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.TallyRecord;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.quality.Tally;
import dev.mutarank.streams.ranker.ActiveRanker;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts one partition's inputs, scores and kills by cohort. */
final class Tallies {
  /** Per window. A producer that names a new version on every input must not fill the store. */
  private static final int MOST_VERSIONS = 20;

  private static final String OTHER_VERSIONS = "(other)";

  private final Partition partition;
  private final AvroStore<TallyRecord> store;
  private final Map<String, BitSet> families = new LinkedHashMap<>();
  private final Map<Cohort, Tally> open = new HashMap<>();
  private final Set<Cohort> changed = new HashSet<>();

  Tallies(Partition partition) {
    this.partition = partition;
    store = partition.stores().tallies();
    Layout layout = partition.layout();
    layout.families().forEach(family -> families.put(family, layout.bitsOf(family)));
    store.forEach((key, record) -> open.put(record.getCohort(), Tally.of(record)));
  }

  /** Counts the input, and returns its cohort. */
  Cohort add(Features features, String predicted, String modelVersion, long admittedAt) {
    Cohort cohort = cohort(modelVersion, admittedAt);
    Tally tally = open.computeIfAbsent(cohort, key -> new Tally());
    tally.addInput(predicted);
    ActiveRanker.Loaded ranker = partition.topology().ranker().current();
    if (ranker.givesProbabilities()) {
      tally.addScore(ranker.scorer().score(features));
    }
    families.forEach(
        (family, bits) ->
            tally.addKillRate(family, (double) features.killsAmong(bits) / bits.cardinality()));
    changed.add(cohort);
    return cohort;
  }

  /** Takes an input out of its cohort's count, if that is still open. */
  void remove(ScoredRecord scored) {
    FeatureRecord features = scored.getFeatures();
    Cohort cohort = cohort(scored.getModelVersion(), features.getAdmittedAt());
    Tally tally = open.get(cohort);
    if (tally != null && features.getBundle().equals(cohort.getBundle())) {
      tally.removeInput(features.getPredicted());
      changed.add(cohort);
    }
  }

  /** Publishes what has changed, and drops cohorts whose inputs would all have expired. */
  void save() {
    for (Cohort cohort : changed) {
      TallyRecord record = requireNonNull(open.get(cohort)).toRecord(cohort);
      store.put(Tally.key(cohort), record);
      String key = Tally.key(cohort) + "/" + partition.number();
      partition.outbox().send(Topic.TALLIES, key, AvroCodec.TALLY.encode(record));
    }
    changed.clear();
    for (Cohort cohort : List.copyOf(open.keySet())) {
      if (partition.isOlder(cohort.getStart() + cohort.getLength(), partition.limits().maxAge())) {
        open.remove(cohort);
        store.remove(Tally.key(cohort));
      }
    }
  }

  private Cohort cohort(String modelVersion, long admittedAt) {
    long length = partition.limits().audits().window().toMillis();
    long start = admittedAt - admittedAt % length;
    Cohort own = new Cohort(start, length, modelVersion, partition.bundle().id());
    return open.containsKey(own)
            || open.keySet().stream().filter(other -> other.getStart() == start).count()
                < MOST_VERSIONS
        ? own
        : new Cohort(start, length, OTHER_VERSIONS, partition.bundle().id());
  }
}
