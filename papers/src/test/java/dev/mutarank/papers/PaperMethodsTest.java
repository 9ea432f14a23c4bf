package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Pool;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Xgboost;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaperMethodsTest {
  private static final Layout LAYOUT =
      new Layout(
          List.of("a", "b", "c"),
          List.of(
              new Group("model", Group.Role.MODEL, "", 1),
              new Group("structure", Group.Role.MUTANTS, "structure", 2),
              new Group("grid", Group.Role.MUTANTS, Group.MODEL_FAMILY, 3)));
  private static final Featurizer FEATURIZER =
      new Featurizer(LAYOUT, new Pool(new double[0], 1, new int[0]));

  @Test
  void confidenceScoresOfTheWorkedExample() {
    Features input = input("x", 0, 0, 0, 0, 0);
    assertThat(score("least-confidence", List.of(), input)).isCloseTo(0.3, within(1e-6));
    assertThat(1 - score("margin", List.of(), input)).isCloseTo(0.5, within(1e-6));
    assertThat(score("entropy", List.of(), input) * Math.log(3)).isCloseTo(0.8018, within(1e-4));
    assertThat(score("deepgini", List.of(), input)).isCloseTo(0.46, within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"least-confidence", "margin", "entropy", "deepgini"})
  void confidenceScoresTellApartAnswersThatRoundToCertainty(String method) {
    DoubleFunction<Float> atGap =
        gap ->
            (float)
                score(
                    method,
                    List.of(),
                    new Features(
                        "x",
                        0,
                        new float[] {1, (float) Math.exp(-gap), 0},
                        new BitSet(),
                        new float[0],
                        1,
                        0));
    assertThat(atGap.apply(40)).isGreaterThan(atGap.apply(41));
  }

  @Test
  void killCountsOrderTheWorkedExampleAndIgnoreInputMutants() {
    List<Features> inputs =
        List.of(input("1", 1, 1, 0, 0, 0), input("2", 0, 0, 1, 2, 0), input("3", 0, 0, 0, 1, 0));
    assertThat(
            Ranker.fit("graphprior-kills", FEATURIZER, List.of(), 0, Progress.SILENT)
                .rank(inputs, FEATURIZER))
        .map(Ranked::id)
        .containsExactly("2", "3", "1");
  }

  @Test
  void randomOrderDependsOnlyOnSeedAndId() {
    assertThat(score("random", List.of(), input("x", 0, 0, 0, 0, 0)))
        .isEqualTo(score("random", List.of(), input("x", 1, 1, 1, 1, 1)))
        .isNotEqualTo(score("random", List.of(), input("y", 0, 0, 0, 0, 0)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "noderank",
        "noderank-stacking",
        "graphprior-forest",
        "graphprior-logistic",
        "graphprior-xgboost",
        "graphprior-lightgbm",
        "graphprior-neural"
      })
  void eachLearnerRecoversTheChanceOfAMistake(String method) {
    assumeLibraries();
    List<Labeled> rows = rows(2);
    // With only three bits, some of the forest's trees never draw the telling one.
    double tolerance = method.equals("graphprior-forest") ? 0.15 : 0.06;
    assertThat(score(method, rows, input("x", 0, 0, 1, 0, 0))).isCloseTo(0.8, within(tolerance));
    assertThat(score(method, rows, input("x", 0, 0, 0, 1, 1))).isCloseTo(0.1, within(tolerance));
  }

  @Test
  void variantsAreLeftOutUnlessTheyAreNamed() {
    assertThat(Methods.all())
        .filteredOn(method -> method.appliesTo(LAYOUT))
        .map(Method::name)
        .contains("graphprior-forest")
        .doesNotContain("graphprior-neural", "mlprior-knn", "meta-model-margin");
    assertThatThrownBy(() -> score("mlprior-knn", rows(2), null))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--recipe paper");
  }

  @Test
  void votingCountsTheLearnersThatSayWrong() {
    assumeLibraries();
    assertThat(score("noderank-voting", rows(2), input("x", 0, 0, 1, 0, 0))).isEqualTo(1);
    assertThat(score("noderank-voting", rows(2), input("x", 0, 0, 0, 0, 0))).isZero();
  }

  @Test
  void graphPriorCannotSeeInputMutantsButNodeRankCan() {
    assumeLibraries();
    Features flipped = input("x", 1, 0, 0, 0, 0);
    assertThat(score("noderank", rows(0), flipped)).isCloseTo(0.8, within(0.06));
    assertThat(score("graphprior-forest", rows(0), flipped)).isCloseTo(0.45, within(0.06));
  }

  @Test
  void logisticRegressionReachesTheOptimumOfItsObjective() {
    // By symmetry the intercept is 0, and w = 2 / (1 + e^w) gives 0.6748.
    BitModel model =
        LogisticRegression.fit(
            new Rows(List.of(new float[] {1}, new float[] {-1}), new boolean[] {true, false}));
    assertThat(model.weights()[0]).isCloseTo(0.6748, within(1e-3));
    assertThat(model.intercept()).isCloseTo(0, within(1e-3));
  }

  @Test
  void withoutMistakesItExplainsWhyItCannotBeFitted() {
    List<Labeled> allRight = rows(2).stream().filter(row -> !row.wrong()).toList();
    assertThatThrownBy(() -> score("noderank", allRight, null))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("wrong on 0 of", "default recipe");
  }

  static void assumeLibraries() {
    assumeTrue(
        Xgboost.isAvailable() && Set.of("amd64", "x86_64").contains(System.getProperty("os.arch")),
        "XGBoost and LightGBM need OpenMP and x86-64");
  }

  /**
   * Every pattern of five bits, 30 times. The model is wrong on 80% of those with the telling bit,
   * and 10% of the rest.
   */
  private static List<Labeled> rows(int telling) {
    return IntStream.range(0, 32 * 30)
        .mapToObj(
            i -> {
              int[] votes = IntStream.range(0, 5).map(bit -> (i >> bit) & 1).toArray();
              return new Labeled(
                  input("r" + i, votes), i / 32 < (votes[telling] == 1 ? 24 : 3) ? 1 : 0, false);
            })
        .toList();
  }

  private static double score(String method, List<Labeled> rows, Features input) {
    return Ranker.fit(method, FEATURIZER, rows, 0, Progress.SILENT).load(FEATURIZER).score(input);
  }

  /** The model says (0.7, 0.2, 0.1); two structure mutants and three model mutants vote. */
  private static Features input(String id, int... votes) {
    float[] model = {(float) Math.log(0.7), (float) Math.log(0.2), (float) Math.log(0.1)};
    return FEATURIZER.of(
        id,
        List.of(
            new Outcome("model", new int[0], model),
            new Outcome("structure", Arrays.copyOf(votes, 2), new float[0]),
            new Outcome("grid", Arrays.copyOfRange(votes, 2, 5), new float[0])));
  }
}
