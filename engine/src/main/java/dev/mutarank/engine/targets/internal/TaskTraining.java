package dev.mutarank.engine.targets.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.TargetTask;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The steps from labels to the mutants of a {@link TargetTask}. */
public final class TaskTraining {
  private static final int MOST_POOLED = 20_000;
  private static final int MOST_POOLED_TARGETS = 2_000_000;
  private static final int FEWEST_FAIR = 50;

  private final TargetTask task;
  private final Map<String, String> labels;
  private final Map<String, Answer> answers;
  private final Targets targets;
  private final Grades grades;

  /**
   * The labels are in the task's spelling, and {@code answers} are those logged for their inputs.
   */
  public TaskTraining(
      TargetTask task, Map<String, String> labels, Map<String, Answer> answers, long seed) {
    this.task = task;
    this.labels = labels;
    this.answers = answers;
    List<String> all = List.copyOf(labels.values());
    targets = Targets.of(task, all);
    grades = new Grades(targets, all, seed);
  }

  /** The class that the kind's mutants learn in place of a label. */
  public String gradeOf(String label) {
    return grades.of(label);
  }

  /** {@code meansData} says whether the id of a prediction means a row of the data. */
  public TaskKind<?> pool(
      Trained trained, Predicate<String> meansData, ReferenceMode mode, Progress progress) {
    return pool((LoadedKind<?>) trained.kind(), trained, meansData, mode, progress);
  }

  private <T> TaskKind<T> pool(
      LoadedKind<T> kind,
      Trained trained,
      Predicate<String> meansData,
      ReferenceMode mode,
      Progress progress) {
    if (Guessers.stacksOf(kind.layout()).isEmpty()) {
      throw new BadInputException(
          "too few labeled inputs could be read to train mutants; label some more");
    }
    List<Trained.Reference> sample =
        Seeds.sample(
            trained.reference(),
            Math.min(
                MOST_POOLED, MOST_POOLED_TARGETS / targetsOf(trained.reference().get(0)).length),
            Seeds.stream(trained.seed(), "pooled"));
    Guessers guessers = Guessers.fit(kind, trained.reference(), sample, this::targetsOf);
    List<Targets.Lesson> lessons = new ArrayList<>();
    for (List<Trained.Reference> batch : Batches.of(sample, kind.batchSize())) {
      Iterator<double[][][]> guesses =
          guessers
              .run(kind, batch.stream().map(one -> kind.decode(one.input())).toList())
              .iterator();
      batch.forEach(one -> lessons.add(lesson(one, guesses.next(), meansData)));
      progress.advance("Running mutants", lessons.size(), sample.size());
    }
    List<Targets.Lesson> answered =
        lessons.stream().filter(one -> one.answer().isPresent()).toList();
    describe(answered, progress);
    TargetPool pool = targets.pool(lessons, trial(answered, mode, progress));
    return new TaskKind<>(kind, task, new TaskKind.Parts(guessers, pool));
  }

  private Targets.Lesson lesson(
      Trained.Reference one, double[][][] guesses, Predicate<String> meansData) {
    String id = one.input().id();
    return new Targets.Lesson(
        guesses[one.fold()],
        requireNonNull(labels.get(id)),
        Optional.ofNullable(answers.get(id)).filter(any -> meansData.test(id)),
        one.heldOut());
  }

  private double[] targetsOf(Trained.Reference one) {
    return targets.of(requireNonNull(labels.get(one.input().id())));
  }

  private void describe(List<Targets.Lesson> answered, Progress progress) {
    long wrong =
        answered.stream()
            .filter(one -> task.isWrong(one.answer().orElseThrow(), one.label()))
            .count();
    if (!answered.isEmpty()) {
      progress.note(
          String.format(
              Locale.ROOT,
              "The model is wrong on %,d of the %,d labeled inputs that have a prediction",
              wrong,
              answered.size()));
    }
    if (answered.size() >= FEWEST_FAIR && wrong > 0.99 * answered.size()) {
      progress.warn(
          "nearly every prediction is wrong; check that predictions and labels have the same ids, units and tags");
    }
  }

  /**
   * A model that trained on the labels may be no better there than the mutants, so only the user
   * can say that it did not.
   */
  private static Targets.Trial trial(
      List<Targets.Lesson> answered, ReferenceMode mode, Progress progress) {
    List<Targets.Lesson> fair =
        answered.stream().filter(one -> mode == ReferenceMode.HELD_OUT || one.heldOut()).toList();
    if (fair.size() >= FEWEST_FAIR) {
      return new Targets.Trial(fair, true);
    }
    boolean enough = answered.size() >= FEWEST_FAIR;
    progress.note(
        enough
            ? "Assuming that the model trained on the labels (--reference)"
            : "The model and the mutants get half the say each. To weigh them, give the predictions of %s labeled inputs"
                .formatted(FEWEST_FAIR));
    return new Targets.Trial(enough ? answered : List.of(), false);
  }
}
