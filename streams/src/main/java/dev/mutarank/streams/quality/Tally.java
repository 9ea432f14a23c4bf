package dev.mutarank.streams.quality;

import dev.mutarank.engine.quality.Moments;
import dev.mutarank.schemas.avro.Cohort;
import dev.mutarank.schemas.avro.MomentsRecord;
import dev.mutarank.schemas.avro.TallyRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sums over the inputs of a cohort, or of several. Not thread-safe. */
public final class Tally {
  private final Map<String, Long> predicted = new HashMap<>();
  private final Map<String, Moments> kills = new TreeMap<>();
  private Moments scores = Moments.NONE;

  /** A name for the cohort in topics and stores. */
  public static String key(Cohort cohort) {
    String window = cohort.getStart() + "/" + cohort.getLength();
    return window + "/" + cohort.getBundle() + "/" + cohort.getModelVersion();
  }

  public static Tally of(TallyRecord record) {
    Tally tally = new Tally();
    tally.predicted.putAll(record.getPredicted());
    tally.scores = moments(record.getScores());
    record.getKills().forEach((family, sums) -> tally.kills.put(family, moments(sums)));
    return tally;
  }

  static Tally sum(Stream<Tally> parts) {
    Tally sum = new Tally();
    parts.forEach(
        part -> {
          part.predicted.forEach((name, count) -> sum.predicted.merge(name, count, Long::sum));
          part.kills.forEach((family, sums) -> sum.kills.merge(family, sums, Moments::plus));
          sum.scores = sum.scores.plus(part.scores);
        });
    return sum;
  }

  public void addInput(String predictedClass) {
    predicted.merge(predictedClass, 1L, Long::sum);
  }

  public void removeInput(String answer) {
    predicted.computeIfPresent(answer, (name, count) -> count > 1 ? count - 1 : null);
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
    return new TallyRecord(cohort, predicted, record(scores), killRecords);
  }

  Map<String, Long> predicted() {
    return predicted;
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
