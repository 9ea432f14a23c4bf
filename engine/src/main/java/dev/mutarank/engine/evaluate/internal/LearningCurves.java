package dev.mutarank.engine.evaluate.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The mistakes that labeling in rounds finds, under each way to order the queue. This is also part
 * of the report's JSON.
 *
 * @param found per order, the mistakes found by the end of each round
 */
public record LearningCurves(int rounds, int labelsPerRound, Map<String, List<Integer>> found) {
  public static final String LEARNING = "learning";
  public static final String FROZEN = "frozen";
  public static final String CONFIDENCE = "confidence";

  /** {@code rescored} is as for {@link Rounds#learning}. */
  public static LearningCurves of(
      Rounds rounds,
      Bundle bundle,
      Function<Map<String, String>, List<Features>> rescored,
      Progress progress) {
    Map<String, List<Integer>> found = new LinkedHashMap<>();
    found.put(LEARNING, rounds.learning(bundle, rescored, progress).found());
    found.put(FROZEN, rounds.frozen(bundle.ranker().load(bundle.featurizer())).found());
    found.put(CONFIDENCE, rounds.frozen(Features::doubt).found());
    return new LearningCurves(rounds.count(), rounds.labelsEach(), found);
  }

  public int total(String order) {
    return requireNonNull(found.get(order)).get(rounds - 1);
  }
}
