package dev.mutarank.engine.deep;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Folds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Three sorts of model mutant: small networks that learn from the inputs themselves, and so do not
 * share the model's blind spots; new heads on its embedding; and its own head with perturbed
 * weights.
 */
final class DefaultDeepRecipe implements DeepRecipe {

  private static final int LANDMARKS = 8_000;
  private static final String HEADS = "heads";
  private static final String STUDENTS = "students/";
  private static final int HEAD_WIDTH = 64;

  /** The weight decay of a head that has one label per input value. */
  private static final float DECAY = 0.03f;

  @Override
  public String name() {
    return Methods.DEFAULT;
  }

  @Override
  public <T> String train(
      Study<T> study, Map<String, Tensor> learned, long seed, Compute compute, Progress progress) {
    List<Stack.Example> lessons = study.lessons();
    long labeledClasses = lessons.stream().map(Stack.Example::label).distinct().count();
    if (!Folds.areEnough(lessons.size(), labeledClasses, progress)) {
      return Methods.CONFIDENCE;
    }
    Medium.Student student =
        study
            .medium()
            .student(
                lessons,
                Study.FOLDS,
                study.settings().classes().size(),
                Seeds.stream(seed, "student"));
    student
        .stack()
        .train(
            lessons,
            student.descent(),
            Seeds.stream(seed, "lessons"),
            compute,
            step -> progress.advance("Training mutants", step, student.descent().steps()))
        .putInto(learned, STUDENTS + student.name());
    if (study.examples().get(0).reading().embedding().length > 0) {
      heads(study, Seeds.stream(seed, HEADS), compute, progress).putInto(learned, HEADS);
      Placing.landmarks(study.examples().stream().limit(LANDMARKS).toList()).putInto(learned);
      if (study.medium().embedsWithModel()) {
        PerturbedHeads.train(study, learned, Seeds.stream(seed, "perturbed"));
      }
    }
    return Methods.DEFAULT;
  }

  @Override
  public <T> Map<Group, Runner<T>> load(Medium<T> medium, DeepParts parts, Compute compute) {
    Map<Group, Runner<T>> groups = new LinkedHashMap<>();
    for (String name : studentNames(parts)) {
      Function<List<T>, List<float[]>> students =
          medium.load(Stack.from(parts.learned(), STUDENTS + name).orElseThrow(), compute);
      groups.put(crossFitted(name), items -> students.apply(Item.inputs(items)));
    }
    Function<List<Item<T>>, List<float[]>> embed =
        items -> Item.readings(medium, items).stream().map(Medium.Reading::embedding).toList();
    Stack.from(parts.learned(), HEADS)
        .map(stack -> stack.load(compute))
        .ifPresent(heads -> groups.put(crossFitted(HEADS), embed.andThen(heads)::apply));
    PerturbedHeads.load(parts, compute)
        .ifPresent(
            heads -> groups.put(heads.group(), items -> heads.run(Item.readings(medium, items))));
    return groups;
  }

  private static List<String> studentNames(DeepParts parts) {
    return Tensor.under(STUDENTS, parts.learned()).keySet().stream()
        .map(key -> key.substring(0, key.indexOf('/')))
        .distinct()
        .toList();
  }

  private static Group crossFitted(String name) {
    return new Group(name, Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, Study.FOLDS);
  }

  private static Stack heads(
      Study<?> study, SplittableRandom random, Compute compute, Progress progress) {
    List<Study.Example> all = study.examples();
    int width = all.get(0).reading().embedding().length;
    Descent descent =
        Descent.of(all.size(), 20, 128, 300, 2_000, 0.005f, DECAY * width / all.size());
    return new Stack(
            new int[] {width},
            Scaling.fit(all.size(), i -> all.get(i).reading().embedding(), width),
            Layers.dense(Study.FOLDS, random, width, HEAD_WIDTH, study.settings().classes().size()))
        .train(
            all.stream()
                .map(
                    one ->
                        new Stack.Example(
                            unused -> one.reading().embedding(),
                            one.lesson().label(),
                            one.lesson().hiddenFrom()))
                .toList(),
            descent,
            random,
            compute,
            step -> progress.advance("Training heads", step, descent.steps()));
  }
}
