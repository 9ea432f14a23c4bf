package dev.mutarank.engine.rank;

import dev.mutarank.engine.archive.Json;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * A new ranker's contest with the one in use, on the latest labels, which neither was fitted on.
 *
 * @param fittedUpTo when the last live label that the challenger was fitted on arrived
 * @param gain how much lower its mean log loss is
 * @param error the standard error of that
 * @deprecated The trainer now fits live mutants, which also see the input. Run a pipeline with that
 *     role, or {@code rank --labels}.
 */
@Deprecated
public record Challenge(
    Ranker challenger, long fittedUpTo, int fittedOn, int testedOn, double gain, double error) {
  private static final int FEWEST_TO_TEST = 50;
  private static final int FEWEST_TO_FIT = 20;
  private static final int ONE_TESTED_IN = 10;
  private static final double CLEAR_GAIN = 2;
  private static final double SMALLEST_CHANCE = 1e-4;

  /**
   * Bolder than the first ranker's: it must follow a shift from few labels, and the contest guards
   * it.
   */
  private static final Map<String, Object> SETTINGS =
      Map.of("max_depth", 3, "eta", 0.1, "lambda", 10, "min_child_weight", 1);

  private static final int ROUNDS = 60;

  /** A label that arrived in service. */
  public record Live(Labeled row, long receivedAt) {}

  /** The ranker in use, which was fitted on no live label that arrived after {@code fittedUpTo}. */
  public record Champion(Scorer scorer, long fittedUpTo) {}

  /**
   * Fits a challenger on the held-out reference rows and the older live labels; empty while there
   * are too few.
   */
  public static Optional<Challenge> hold(
      Champion champion, Featurizer featurizer, List<Labeled> reference, Collection<Live> live) {
    List<Live> inOrder = live.stream().sorted(Comparator.comparingLong(Live::receivedAt)).toList();
    int split = inOrder.size() - Math.max(FEWEST_TO_TEST, inOrder.size() / ONE_TESTED_IN);
    if (split < FEWEST_TO_FIT || inOrder.get(split).receivedAt() <= champion.fittedUpTo()) {
      return Optional.empty();
    }
    List<Labeled> rows =
        Stream.concat(
                reference.stream().filter(Labeled::heldOut),
                inOrder.stream().limit(split).map(Live::row))
            .toList();
    Ranker challenger =
        new Ranker(
            Methods.DEFAULT,
            featurizer.names(),
            featurizer.layout().mutants(),
            Json.bytes(BoostedPool.boost(rows, ROUNDS, SETTINGS)));
    Scorer scorer = challenger.load(featurizer);
    DescriptiveStatistics gains =
        new DescriptiveStatistics(
            inOrder.stream()
                .skip(split)
                .mapToDouble(
                    label -> logLoss(champion.scorer(), label.row()) - logLoss(scorer, label.row()))
                .toArray());
    return Optional.of(
        new Challenge(
            challenger,
            inOrder.get(split - 1).receivedAt(),
            split,
            inOrder.size() - split,
            gains.getMean(),
            Math.sqrt(gains.getVariance() / gains.getN())));
  }

  /** Whether the gain is more than two standard errors. */
  public boolean isWon() {
    return gain > CLEAR_GAIN * error;
  }

  private static double logLoss(Scorer scorer, Labeled row) {
    double score = scorer.score(row.features());
    return -Math.log(Math.max(SMALLEST_CHANCE, row.wrong() ? score : 1 - score));
  }
}
