package dev.mutarank.papers;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.deep.DeepRecipe;
import dev.mutarank.engine.deep.Item;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.Placing;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.image.Sketches;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The uncertainty thesis's networks for images: five trained afresh, and one with Flipout. A user's
 * file cannot be trained again, so all are LeNet-like: two convolutions with pooling, and a hidden
 * layer of 64.
 */
final class DeepEnsemble {
  static final String ENSEMBLE = "ensemble";
  static final String FLIPOUT = "flipout";

  /** It marks bundles with the group of sampled uncertainty. Earlier ones must load without it. */
  private static final String HAS_UNCERTAINTY = "uncertainty";

  private static final int MEMBERS = 5;
  private static final int LANDMARKS = 20_000;

  private DeepEnsemble() {}

  /**
   * They learn from the model's own training labels, unchanged; the held-out ones are for the
   * meta-model.
   */
  static void train(Study<?> study, Sketches sketches, DeepPaperRecipe.Run run) {
    List<Study.Example> training = study.examples().stream().filter(one -> !one.heldOut()).toList();
    if (training.isEmpty()) {
      throw new BadInputException(
          "the paper recipe trains its ensemble on the model's training labels, but all labels are held out; add those as --labels");
    }
    List<Stack.Example> lessons =
        training.stream()
            .map(Study.Example::lesson)
            .map(
                one ->
                    new Stack.Example(unused -> one.input().apply(Stack.AS_IT_IS), one.label(), -1))
            .toList();
    SplittableRandom random = Seeds.stream(run.seed(), ENSEMBLE);
    int[] shape = sketches.shape();
    int classes = study.settings().classes().size();
    IntFunction<Stack> fresh =
        members ->
            new Stack(
                shape,
                Stack.scalingOf(lessons, sketches.channels()),
                Layers.convolutional(members, random, shape, 3, new int[] {16, 32}, 64, classes));
    Descent descent = Descent.of(lessons.size(), 25, 64, 60, 2_500, 0.004f, 0);
    Function<String, IntConsumer> report =
        task -> step -> run.progress().advance(task, step, descent.steps());
    fresh
        .apply(MEMBERS)
        .train(lessons, descent, random, run.compute(), report.apply("Training the ensemble"))
        .putInto(run.learned(), ENSEMBLE);
    new Flipout(random, run.compute())
        .train(fresh.apply(1), lessons, descent, report.apply("Training with Flipout"))
        .putInto(run.learned(), FLIPOUT);
    run.learned().put(HAS_UNCERTAINTY, Tensor.zeros(1));
    if (study.medium().embedsWithModel()) {
      Placing.landmarks(training.stream().limit(LANDMARKS).toList()).putInto(run.learned());
    }
  }

  static <T> Map<Group, DeepRecipe.Runner<T>> load(
      Medium<T> medium, Map<String, Tensor> learned, Compute compute) {
    DeepRecipe.Runner<T> ensemble =
        once(Stack.from(learned, ENSEMBLE).orElseThrow(), medium, compute);
    DeepRecipe.Runner<T> flipout =
        once(Stack.from(learned, FLIPOUT).orElseThrow(), medium, compute);
    Map<Group, DeepRecipe.Runner<T>> groups = new LinkedHashMap<>();
    groups.put(new Group(ENSEMBLE, Group.Role.MUTANTS, Group.MODEL_FAMILY, MEMBERS), ensemble);
    groups.put(
        Group.measures(FLIPOUT, List.of(Flipout.ENTROPY)),
        items -> flipout.run(items).stream().map(Flipout::entropy).toList());
    if (learned.containsKey(HAS_UNCERTAINTY)) {
      groups.put(
          SampledUncertainty.GROUP, items -> uncertainty(ensemble.run(items), flipout.run(items)));
    }
    return groups;
  }

  /** Two groups read each stack, so its answers are kept for as long as their items are in use. */
  private static <T> DeepRecipe.Runner<T> once(Stack stack, Medium<T> medium, Compute compute) {
    Function<List<float[]>, List<float[]>> network = stack.load(compute);
    Map<Item<T>, float[]> answers = Collections.synchronizedMap(new WeakHashMap<>());
    return items -> {
      List<Item<T>> unseen = items.stream().filter(item -> !answers.containsKey(item)).toList();
      Iterator<float[]> fresh =
          network.apply(Item.inputs(unseen).stream().map(medium::sketch).toList()).iterator();
      unseen.forEach(item -> answers.put(item, fresh.next()));
      return items.stream().map(item -> requireNonNull(answers.get(item))).toList();
    };
  }

  private static List<float[]> uncertainty(List<float[]> ensemble, List<float[]> flipout) {
    return IntStream.range(0, ensemble.size())
        .mapToObj(
            i -> {
              int classes = ensemble.get(i).length / MEMBERS;
              return Vectors.joined(
                  List.of(
                      UncertaintyScore.ofMean(ensemble.get(i), classes),
                      UncertaintyScore.ofMean(flipout.get(i), classes)));
            })
        .toList();
  }
}
