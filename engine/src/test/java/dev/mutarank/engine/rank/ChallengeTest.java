package dev.mutarank.engine.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation")
class ChallengeTest {
  private static final Featurizer FEATURIZER =
      new Featurizer(
          new Layout(List.of("a", "b"), List.of(new Group("model", Group.Role.MODEL, "", 1))),
          Pool.modelAlone(0));
  private static final Challenge.Champion CONFIDENCE = new Challenge.Champion(Features::doubt, 0);

  @BeforeEach
  void needsXgboost() {
    assumeTrue(Xgboost.isAvailable(), Xgboost.HOW_TO_INSTALL);
  }

  @Test
  void aBlindSpotIsLearnedAndNoiseIsNot() {
    assertThat(wins(true)).isGreaterThanOrEqualTo(38);
    assertThat(wins(false)).isLessThanOrEqualTo(1);
  }

  @Test
  void theContestUsesOnlyLabelsThatNeitherWasFittedOn() {
    List<Challenge.Live> live = live(200, true, 0);
    Challenge challenge = Challenge.hold(CONFIDENCE, FEATURIZER, List.of(), live).orElseThrow();
    assertThat(challenge.fittedUpTo()).isEqualTo(150);
    assertThat(challenge.testedOn()).isEqualTo(50);

    List<Challenge.Live> otherEnding =
        Stream.concat(live.stream().limit(150), live(200, false, 1).stream().skip(150)).toList();
    assertThat(
            Challenge.hold(CONFIDENCE, FEATURIZER, List.of(), otherEnding)
                .orElseThrow()
                .challenger()
                .parameters())
        .isEqualTo(challenge.challenger().parameters());
    assertThat(
            Challenge.hold(
                new Challenge.Champion(Features::doubt, 151), FEATURIZER, List.of(), live))
        .isEmpty();
    assertThat(Challenge.hold(CONFIDENCE, FEATURIZER, List.of(), live.subList(0, 69))).isEmpty();
  }

  private static long wins(boolean blindSpot) {
    return IntStream.range(0, 40)
        .filter(
            seed ->
                Challenge.hold(CONFIDENCE, FEATURIZER, List.of(), live(200, blindSpot, seed))
                    .orElseThrow()
                    .isWon())
        .count();
  }

  /**
   * The model's confidence is right, except that in a blind spot most of its "b" are of a class
   * that it lacks.
   */
  private static List<Challenge.Live> live(int count, boolean blindSpot, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.rangeClosed(1, count)
        .mapToObj(
            time -> {
              double doubt = random.nextDouble(0.02, 0.45);
              int answer = random.nextInt(2);
              float[] model = new float[2];
              model[answer] = (float) Math.log(1 - doubt);
              model[1 - answer] = (float) Math.log(doubt);
              int label =
                  blindSpot && answer == 1 && random.nextDouble() < 0.9
                      ? -1
                      : random.nextDouble() < doubt ? 1 - answer : answer;
              return new Challenge.Live(
                  new Labeled(
                      FEATURIZER.of("i" + time, List.of(new Outcome("model", new int[0], model))),
                      label,
                      true),
                  time);
            })
        .toList();
  }
}
