package dev.mutarank.engine.targets.internal;

import java.util.List;
import java.util.function.Function;
import dev.mutarank.schemas.avro.internal.Lesson;
import dev.mutarank.engine.task.internal.MultiLabel;
import java.util.stream.IntStream;
import dev.mutarank.engine.Parallel;

/** Each tag is a target of 0 or 1. */
record TagTargets(MultiLabel task) implements Targets {
  private static final double RIDGE = 10;

  @Override
  public double[] of(String label) {
    return task.indicators(label);
  }

  @Override
  public double[] place(String label) {
    return of(label);
  }

  @Override
 public int mostGrades() {
 return 24;
 }

  @Override
  public TargetPool pool(List<Lesson> lessons, Fairness fairness) {
    List<double[]> labels = lessons.stream().map(one -> of(one.label())).toList();
    List<double[]> weights =
        Parallel.map(
            tags().boxed().toList(),
            tag -> {
              Glm own = new Glm();
              IntStream.range(0, lessons.size()).forEach(i -> own.add(TagPool.signals(lessons.get(i).guesses(), tag), labels.get(i)[tag]));
              return own.logistic(Glm.average(lessons.get(0).guesses().length), RIDGE);
            });
    TagPool even = new TagPool(task, weights.toArray(double[][]::new), new double[] {0.5, 0.5});
    Function<Lesson, double[]> ours = one -> tags().mapToDouble(tag -> even.mutantsLogOdds(one.guesses(), tag)).toArray();
    Function<Lesson, double[]> theirs = one -> even.modelLogOdds(one.answer().orElseThrow());
    Glm blend = new Glm();
    Trial trial = fairness.among(one -> loss(theirs.apply(one), one), one -> loss(ours.apply(one), one));
 for (Lesson one : trial.lessons()) {
      double[] mutants = ours.apply(one);
      double[] model = theirs.apply(one);
      double[] label = of(one.label());
      tags().forEach(tag -> blend.add(new double[] {mutants[tag], model[tag]}, label[tag]));
    }
    double[] fitted = blend.logistic(even.blend(), RIDGE);
 double share = trial.share(fitted[1] / Math.max(Double.MIN_NORMAL, Math.abs(fitted[0]) + Math.abs(fitted[1])));
 return new TagPool(task, even.weights(), trial.fair() ? fitted : new double[] {1 - share, share});
  }

  /** The squared error, which a few sure mistakes do not decide. */
  private double loss(double[] logOdds, Lesson lesson) {
    double[] label = of(lesson.label());
    return tags().mapToDouble(tag -> Math.pow(Glm.probability(logOdds[tag]) - label[tag], 2)).sum();
  }

  private IntStream tags() {
    return IntStream.range(0, task.tags().size());
  }
}
