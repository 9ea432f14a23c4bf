package dev.mutarank.streams.quality;

import dev.mutarank.engine.quality.Moments;
import dev.mutarank.engine.quality.internal.Population;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.schemas.avro.MomentsRecord;
import dev.mutarank.schemas.avro.TallyRecord;
import dev.mutarank.schemas.avro.internal.ChallengerAnswer;
import dev.mutarank.schemas.avro.internal.CohortSums;
import dev.mutarank.schemas.avro.internal.Counted;
import dev.mutarank.schemas.avro.internal.StoredTally;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Sums over the inputs of a cohort, or of several. Not thread-safe. */
public final class Tally {
  private static final String SUMS = "mutarank.sums";

  private final Population.Counter inputs = new Population.Counter();
  private final Map<String, Long> paired = new TreeMap<>();
  private final Map<String, Long> differing = new TreeMap<>();
  private final Map<String, Moments> kills = new TreeMap<>();
  private Moments scores = Moments.NONE;

  /** A name for the cohort in topics and stores. */
  public static String key(Cohort cohort) {
    String window = cohort.getStart() + "/" + cohort.getLength();
    return window + "/" + cohort.getBundle() + "/" + cohort.getModelVersion();
  }

  public static Tally of(TallyRecord record) {
    return of(new StoredTally(record, null));
  }

  /** The type is internal, as for the other methods that take or give sums. */
  public static Tally of(StoredTally stored) {
    TallyRecord record = stored.getTally();
    CohortSums sums =
        Objects.requireNonNullElse(
            stored.getSums(), new CohortSums(0L, Map.of(), Map.of(), Map.of(), Map.of()));
    Tally tally = new Tally();
    tally.inputs.addAll(
        new Population(
            record.getPredicted(), sums.getScored(), sums.getDoubts(), sums.getRivals()));
    tally.paired.putAll(sums.getPaired());
    tally.differing.putAll(sums.getDiffering());
    tally.scores = moments(record.getScores());
    record.getKills().forEach((family, rates) -> tally.kills.put(family, moments(rates)));
    return tally;
  }

  static Tally sum(Stream<Tally> parts) {
    Tally sum = new Tally();
    parts.forEach(
        part -> {
          sum.inputs.addAll(part.population());
          part.paired.forEach((name, count) -> sum.paired.merge(name, count, Long::sum));
          part.differing.forEach((name, count) -> sum.differing.merge(name, count, Long::sum));
          part.kills.forEach((family, sums) -> sum.kills.merge(family, sums, Moments::plus));
          sum.scores = sum.scores.plus(part.scores);
        });
    return sum;
  }

  /** The sums that a record of the tallies topic carries, or null if its release wrote none. */
  static @Nullable CohortSums sumsIn(Headers headers) {
    return Optional.ofNullable(headers.lastHeader(SUMS))
        .map(header -> AvroCodec.SUMS.decode(header.value()))
        .orElse(null);
  }

  public void addInput(String predictedClass) {
    inputs.add(predictedClass, Double.NaN, "", 1);
  }

  public void removeInput(String answer) {
    inputs.add(answer, Double.NaN, "", -1);
  }

  /** Adds an input with its score and its challengers, or with -1 takes it out. */
  public void count(Counted input, Task task, int sign) {
    double score = input.getScore();
    inputs.add(task.stratum(input.getPredicted()), score, task.stratum(input.getRival()), sign);
    if (!Double.isNaN(score)) {
      scores = scores.plus(new Moments(sign, sign * score, sign * score * score));
    }
    input.getChallengers().forEach(answer -> count(input, answer, sign));
  }

  /** The same for one challenger's answer. */
  public void count(Counted input, ChallengerAnswer answer, int sign) {
    paired.merge(answer.getModelVersion(), (long) sign, Long::sum);
    differing.merge(
        answer.getModelVersion(),
        answer.getPredicted().equals(input.getPredicted()) ? 0L : sign,
        Long::sum);
  }

  /** How many inputs each challenger has answered. */
  public Map<String, Long> paired() {
    return paired;
  }

  public void addScore(double score) {
    scores = scores.plus(Moments.of(score));
  }

  public void addKillRate(String family, double rate) {
    kills.merge(family, Moments.of(rate), Moments::plus);
  }

  public TallyRecord toRecord(Cohort cohort) {
    Map<String, MomentsRecord> killRecords = new TreeMap<>();
    kills.forEach((family, sums) -> killRecords.put(family, record(sums)));
    return new TallyRecord(cohort, population().answers(), record(scores), killRecords);
  }

  /**
   * Without {@code byClass}, the scores are summed under an empty name, which keeps the record
   * small.
   */
  public StoredTally toStored(Cohort cohort, boolean byClass) {
    Population all = byClass ? population() : population().withoutSumsByClass();
    return new StoredTally(
        toRecord(cohort),
        new CohortSums(all.scored(), all.doubts(), all.rivals(), paired, differing));
  }

  public static Headers headersOf(StoredTally stored) {
    return new RecordHeaders().add(SUMS, AvroCodec.SUMS.encode(stored.getSums()));
  }

  Population population() {
    return inputs.population();
  }

  public long differing(String challenger) {
    return differing.getOrDefault(challenger, 0L);
  }

  Map<String, Moments> kills() {
    return kills;
  }

  Moments scores() {
    return scores;
  }

  private static Moments moments(MomentsRecord record) {
    return new Moments(record.getCount(), record.getSum(), record.getSquares());
  }

  private static MomentsRecord record(Moments moments) {
    return new MomentsRecord(moments.count(), moments.sum(), moments.squares());
  }
}
