package dev.mutarank.engine.rank.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Pool;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Scorer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A model that knows the first column decides the class, in a world where that may stop being true.
 */
class LearnerTest {
  private static final List<String> CLASSES = List.of("no", "yes");

  /** In the second half, the class flips where the second column is high. */
  private record World(List<Features> inputs, Map<String, String> truth) {
    static World of(int size, boolean drifts, long seed) {
      SplittableRandom random = new SplittableRandom(seed);
      World world = new World(new ArrayList<>(), new HashMap<>());
      for (int i = 0; i < size; i++) {
        float[] vector = {
          (float) random.nextGaussian(),
          (float) random.nextGaussian(),
          i % 7 == 0 ? Float.NaN : random.nextInt(3)
        };
        float yes = (float) (1 / (1 + Math.exp(-2.5 * vector[0])));
        int answer = yes > 0.5 ? 1 : 0;
        boolean flipped = drifts && i > size / 2 && vector[1] > 0.5;
        world.inputs.add(
            new Features(
                "input-" + i,
                answer,
                new float[] {1 - yes, yes},
                new BitSet(),
                new float[0],
                1 - answer,
                0,
                vector,
                i));
        world.truth.put("input-" + i, CLASSES.get((random.nextDouble() < yes) != flipped ? 1 : 0));
      }
      return world;
    }

    /** The labels of the inputs that the model is least sure of, as a queue would pick them. */
    List<LiveLabel> headLabels(double leastDoubt) {
      return inputs.stream()
          .filter(input -> input.doubt() > leastDoubt)
          .map(input -> LiveLabel.fromQueue(input, truth.get(input.id())))
          .toList();
    }

    Ordering order(Scorer scorer, int from) {
      return Ordering.of(
          inputs.stream()
              .skip(from)
              .map(input -> new Labeled(input, CLASSES.indexOf(truth.get(input.id())), true))
              .toList(),
          scorer);
    }
  }

  private static Featurizer featurizer(List<String> classes) {
    return new Featurizer(
        new Layout(classes, List.of(new Group("model", Group.Role.MODEL, "", 1))),
        new Pool(new double[0], 1, new int[0]));
  }

  private static Learner learner(List<String> classes) {
    Featurizer featurizer = featurizer(classes);
    return new Learner(
        featurizer,
        Ranker.fit(Methods.CONFIDENCE, featurizer, List.of(), 0, Progress.SILENT),
        ReferenceVectors.NONE,
        false,
        0);
  }

  private static Scorer learned(List<LiveLabel> labels) {
    return learner(CLASSES)
        .hold(labels)
        .winner()
        .map(ranker -> ranker.load(featurizer(CLASSES)))
        .orElse(Features::doubt);
  }

  @Property(tries = 5, seed = "1")
  void itLearnsWhereAndSinceWhenTheModelFails(@ForAll long seed) {
    Scorer scorer = learned(World.of(2_000, true, seed).headLabels(0.02));
    World fresh = World.of(2_000, true, seed + 1);

    assertThat(fresh.order(scorer, 1_000).found(150))
        .isGreaterThan(fresh.order(Features::doubt, 1_000).found(150) * 5 / 4);
    Features late =
        new Features(
            "",
            1,
            new float[] {0.15f, 0.85f},
            new BitSet(),
            new float[0],
            0,
            0,
            new float[] {0.7f, 1.5f, 1},
            1_900);
    assertThat(scorer.explain(late).reason())
        .matches("\\d+ of 32 live mutants learned no from similar labeled inputs");
    assertThat(scorer.score(late)).isGreaterThan(scorer.score(late.with(late.vector(), 100)) + 0.2);
  }

  @Property(tries = 10, seed = "2")
  void labelsFromTheHeadDoNotInflateTheTail(@ForAll long seed) {
    Scorer scorer = learned(World.of(4_000, false, seed).headLabels(0.35));

    assertThat(World.of(10_000, false, seed + 1).order(scorer, 0).calibrationError())
        .isLessThan(0.03);
  }

  @Test
  void theSameLabelsGiveTheSameRankerAndItNamesNoInput() {
    List<LiveLabel> labels = World.of(1_000, true, 0).headLabels(0.1);
    byte[] stored = learner(CLASSES).hold(labels).winner().orElseThrow().parameters();

    assertThat(learner(CLASSES).hold(labels).winner().orElseThrow().parameters()).isEqualTo(stored);
    assertThat(stored).asString(UTF_8).doesNotContain("input-");
  }

  @Test
  void anInputWithoutAVectorKeepsTheFirstRankersScore() {
    World world = World.of(1_000, true, 0);
    Features bare = world.inputs.get(900).with(new float[0], 900);

    assertThat(learned(world.headLabels(0.1)).explain(bare))
        .isEqualTo(new Scorer.Explained(bare.doubt(), ""));
  }

  @Test
  void labelsNearbyCountWhereVectorsStartWithThem() {
    SplittableRandom random = new SplittableRandom(0);
    IntFunction<Features> near =
        c ->
            new Features(
                "",
                0,
                new float[] {0.7f, 0.3f},
                new BitSet(),
                new float[0],
                1,
                0,
                new float[] {c == 0 ? 0.7f : 0, c == 1 ? 0.7f : 0, c == 2 ? 0.7f : 0},
                0);
    List<LiveLabel> labels =
        IntStream.range(0, 200)
            .mapToObj(
                i ->
                    LiveLabel.fromQueue(
                        near.apply(i % 2), CLASSES.get(random.nextInt(10) == 0 ? 0 : i % 2)))
            .toList();
    Featurizer featurizer = featurizer(CLASSES);
    Ranker first = Ranker.fit(Methods.CONFIDENCE, featurizer, List.of(), 0, Progress.SILENT);
    Scorer scorer =
        new Learner(featurizer, first, ReferenceVectors.NONE, true, 0)
            .hold(labels)
            .winner()
            .orElseThrow()
            .load(featurizer);

    assertThat(scorer.explain(near.apply(1)).reason())
        .isEqualTo("new labels nearby speak against the answer");
    assertThat(scorer.score(near.apply(0))).isLessThan(0.1);
    assertThat(scorer.score(near.apply(2)))
        .as("a new class, which no label has shown")
        .isGreaterThan(0.3);
  }

  @Test
  void labelsThatSpellNoClassTeachNothing() {
    List<LiveLabel> labels =
        World.of(200, false, 0).inputs.stream()
            .map(input -> LiveLabel.fromQueue(input, "c" + input.answer()))
            .toList();
    Contest contest = learner(CLASSES).hold(labels);

    assertThat(contest.winner()).isEmpty();
    assertThat(contest.verdict()).contains("no label is a class", "'no, yes'", "--classes");
  }

  @Test
  void auditsAreComparedWithTheirScoresAndTrainedOnLabelsJudgeNothing() {
    List<LiveLabel> labels =
        World.of(600, true, 0).headLabels(0).stream()
            .map(
                label ->
                    new LiveLabel(
                        label.features(), label.label(), 0.1, label.features().time() % 2 == 0))
            .toList();

    assertThat(learner(CLASSES).hold(labels).verdict())
        .contains("fitted on 600", "saved on 250 later labels", "on 250 audit items it expected");
  }

  @Test
  void manyClassesAndLabelsStayUnderFourMebibytes() {
    List<String> classes = IntStream.range(0, 1_000).mapToObj(c -> "c" + c).toList();
    SplittableRandom random = new SplittableRandom(0);
    float[] probabilities = new float[1_000];
    Arrays.fill(probabilities, 1e-6f);
    List<LiveLabel> labels =
        IntStream.range(0, Learner.MOST_LABELS)
            .mapToObj(
                i ->
                    LiveLabel.fromQueue(
                        new Features(
                            "",
                            random.nextInt(1_000),
                            probabilities,
                            new BitSet(),
                            new float[0],
                            random.nextInt(1_000),
                            0,
                            new float[] {random.nextFloat()},
                            i),
                        classes.get(random.nextInt(1_000))))
            .toList();

    assertThat(learner(classes).hold(labels).winner().orElseThrow().parameters().length)
        .isBetween(1 << 20, 4 << 20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"format\":1|\"format\":2",
        "\"width\":3|\"width\":1",
        "\"next\":[|\"next\":[0,",
        "\"weights\":[|\"weights\":[1,"
      })
  void aDamagedRankerIsRefused(String was, String now) {
    Ranker sound =
        learner(CLASSES).hold(World.of(1_000, true, 0).headLabels(0.1)).winner().orElseThrow();
    Ranker damaged =
        new Ranker(
            sound.method(),
            sound.featureNames(),
            sound.mutants(),
            new String(sound.parameters(), UTF_8).replace(was, now).getBytes(UTF_8));

    assertThatThrownBy(() -> damaged.load(featurizer(CLASSES)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("damaged");
  }
}
