package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.task.internal.MultiLabel;
import dev.mutarank.schemas.avro.internal.Lesson;
import java.util.List;
import java.util.stream.IntStream;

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
  public TargetPool pool(List<Lesson> lessons, Trial trial) {
    List<double[]> labels = lessons.stream().map(one -> of(one.label())).toList();
    List<double[]> weights =
        Parallel.map(
            tags().boxed().toList(),
            tag -> {
              Glm own = new Glm();
              IntStream.range(0, lessons.size())
                  .forEach(
                      i ->
                          own.add(
                              TagPool.signals(lessons.get(i).guesses(), tag), labels.get(i)[tag]));
              return own.logistic(Glm.average(lessons.get(0).guesses().length), RIDGE);
            });
    TagPool even = new TagPool(task, weights.toArray(double[][]::new), new double[] {0.5, 0.5});

    Glm blend = new Glm();

    for (Lesson one : trial.lessons()) {
      double[] model = even.modelLogOdds(one.answer().orElseThrow());
      double[] label = of(one.label());
      tags()
          .forEach(
              tag ->
                  blend.add(
                      new double[] {even.mutantsLogOdds(one.guesses(), tag), model[tag]},
                      label[tag]));
    }
    double[] fitted = blend.logistic(even.blend(), RIDGE);
    double share =
        trial.share(
            fitted[1] / Math.max(Double.MIN_NORMAL, Math.abs(fitted[0]) + Math.abs(fitted[1])));
    return new TagPool(
        task, even.weights(), trial.fair() ? fitted : new double[] {1 - share, share});
  }

  private IntStream tags() {
    return IntStream.range(0, task.tags().size());
  }
}
