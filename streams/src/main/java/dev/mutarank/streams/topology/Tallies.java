package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.internal.ChallengerAnswer;
import dev.mutarank.schemas.avro.internal.Counted;
import dev.mutarank.schemas.avro.internal.StoredTally;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.quality.Tally;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Counts one partition's inputs, scores and kills by cohort. */
final class Tallies {
  /** Per window. A producer that names a new version on every input must not fill the store. */
  private static final int MOST_VERSIONS = 20;

  private static final String OTHER_VERSIONS = "(other)";

  /**
   * Sums by class name each class twice more, which must fit the room that a record leaves for our
   * own fields.
   */
  private static final int MOST_CLASS_BYTES = 45_000;

  private static final int BYTES_PER_SUM = 10;

  private final Partition partition;
  private final Task task;
  private final AvroStore<StoredTally> store;
  private final Map<String, BitSet> families = new LinkedHashMap<>();
  private final Map<Cohort, Tally> open = new HashMap<>();
  private final Set<Cohort> changed = new HashSet<>();
  private final boolean byClass;

  Tallies(Partition partition) {
    this.partition = partition;
    task = partition.bundle().task();
    store = partition.stores().tallies();
    Layout layout = partition.layout();
    layout.families().forEach(family -> families.put(family, layout.bitsOf(family)));
    store.forEach((key, record) -> open.put(record.getTally().getCohort(), Tally.of(record)));
    byClass =
        layout.classes().stream()
                .mapToLong(name -> name.getBytes(UTF_8).length + (long) BYTES_PER_SUM)
                .sum()
            <= MOST_CLASS_BYTES;
  }

  /** All answers that are no class count as one, since there is no end to them. */
  String stratumOf(FeatureRecord scored) {
    return Wire.toFeatures(scored).isNoClass()
        ? Features.NO_CLASS
        : task.stratum(scored.getPredicted());
  }

  void add(Counted input, Features features) {
    Tally tally = open.computeIfAbsent(input.getCohort(), key -> new Tally());
    tally.count(input, task, 1);
    families.forEach(
        (family, bits) ->
            tally.addKillRate(family, (double) features.killsAmong(bits) / bits.cardinality()));
    changed.add(input.getCohort());
  }

  /** Takes an input out of its cohort's count, if that is still open. */
  void remove(Counted input) {
    toChange(input.getCohort()).ifPresent(tally -> tally.count(input, task, -1));
  }

  /** The same for an input that an earlier release counted. */
  void remove(ScoredRecord scored) {
    FeatureRecord features = scored.getFeatures();
    toChange(cohort(scored.getModelVersion(), features.getAdmittedAt()))
        .filter(any -> features.getBundle().equals(partition.bundle().id()))
        .ifPresent(tally -> tally.removeInput(stratumOf(features)));
  }

  /**
   * Adds a challenger's answer, or with -1 takes it out. Returns false if the cohort is closed, or
   * has too many challengers.
   */
  boolean count(Counted input, ChallengerAnswer answer, int sign) {
    Optional<Tally> tally =
        toChange(input.getCohort())
            .filter(
                own ->
                    own.paired().size() < MOST_VERSIONS
                        || own.paired().containsKey(answer.getModelVersion()));
    tally.ifPresent(own -> own.count(input, answer, sign));
    return tally.isPresent();
  }

  /**
   * How often the challenger has differed in the open windows of this model version before that
   * one.
   */
  long differingBefore(Cohort window, String challenger) {
    return open.entrySet().stream()
        .filter(
            other ->
                other.getKey().getStart() < window.getStart()
                    && other.getKey().getModelVersion().equals(window.getModelVersion())
                    && other.getKey().getBundle().equals(window.getBundle()))
        .mapToLong(other -> other.getValue().differing(challenger))
        .sum();
  }

  /** Publishes what has changed, and drops cohorts whose inputs would all have expired. */
  void save() {
    if (changed.isEmpty()) {
      return;
    }
    for (Cohort cohort : changed) {
      StoredTally record = requireNonNull(open.get(cohort)).toStored(cohort, byClass);
      store.put(Tally.key(cohort), record);
      String key = Tally.key(cohort) + "/" + partition.number();
      partition
          .outbox()
          .send(
              Topic.TALLIES,
              key,
              AvroCodec.TALLY.encode(record.getTally()),
              Tally.headersOf(record));
    }
    changed.clear();
    for (Cohort cohort : List.copyOf(open.keySet())) {
      if (partition.isOlder(cohort.getStart() + cohort.getLength(), partition.limits().maxAge())) {
        open.remove(cohort);
        store.remove(Tally.key(cohort));
      }
    }
  }

  Cohort cohort(String modelVersion, long admittedAt) {
    long length = partition.limits().audits().window().toMillis();
    long start = admittedAt - admittedAt % length;
    Cohort own = new Cohort(start, length, modelVersion, partition.bundle().id());
    return open.containsKey(own)
            || open.keySet().stream().filter(other -> other.getStart() == start).count()
                < MOST_VERSIONS
        ? own
        : new Cohort(start, length, OTHER_VERSIONS, partition.bundle().id());
  }

  private Optional<Tally> toChange(Cohort cohort) {
    Optional<Tally> tally = Optional.ofNullable(open.get(cohort));
    tally.ifPresent(any -> changed.add(cohort));
    return tally;
  }
}
