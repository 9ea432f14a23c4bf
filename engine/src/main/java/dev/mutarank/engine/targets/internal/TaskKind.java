package dev.mutarank.engine.targets.internal;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.kind.internal.Probe;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Any kind, for a {@link TargetTask}. Its mutants are the pool of each fold, and vote on whether
 * the logged answer is wrong.
 *
 * @param <T> the other kind's decoded input
 */
public final class TaskKind<T> extends LoadedKind<TaskKind.Answered<T>> {
  private static final String TASK = "task.json";
  private static final String MUTANTS = "task/mutants.json";
  private static final double LEAST_CHANCE = 1e-12;

  private final LoadedKind<T> graded;
  private final TargetTask task;
  private final Parts parts;

  record Parts(Guessers guessers, TargetPool pool) {}

  /** An input with its answer. Two probes need the pool's opinion, which is formed once. */
  public static final class Answered<T> {
    private final T input;
    private final Answer answer;
    private TargetPool.@Nullable Opinion opinion;

    private Answered(T input, Answer answer) {
      this.input = input;
      this.answer = answer;
    }
  }

  TaskKind(LoadedKind<T> graded, TargetTask task, Parts parts) {
    super(graded.name(), task.classes());
    this.graded = graded;
    this.task = task;
    this.parts = parts;
    add(MODEL, batch -> batch.stream().map(one -> verdicts(parts.pool.doubt(one.answer))).toList());
    for (Probe<T> probe : graded.probes()) {
      if (probe.group().role() == Group.Role.FLAG || probe.group().equals(Group.STRANGENESS)) {
        add(probe.group(), batch -> probe.run(inputs(batch)));
      }
    }
    add(
        new Group("pools", Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, parts.guessers.folds()),
        batch -> opinions(batch).map(opinion -> verdicts(opinion.chances())).toList());
    add(
        Group.measures("targets", task.features()),
        batch -> opinions(batch).map(TargetPool.Opinion::features).toList());
  }

  /** The bundle's task, unless it is for classes. */
  public static Optional<TargetTask> taskOf(ArchiveReader bundle) {
    return bundle.has(TASK)
        ? Optional.of(bundle.readJson(TASK, TargetTask.class))
        : Optional.empty();
  }

  public static <T> TaskKind<T> read(LoadedKind<T> graded, TargetTask task, ArchiveReader bundle) {
    return new TaskKind<>(graded, task, bundle.readJson(MUTANTS, Parts.class));
  }

  @Override
  public Answered<T> read(ParsedInput input) {
    T decoded = graded.read(input);
    try {
      return new Answered<>(
          decoded,
          task.logged(input)
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "it has no prediction; give --predictions, or in a stream the field \""
                              + Prediction.FIELD
                              + "\"")));
    } catch (BadInputException e) {
      throw new BadInputException("input " + quote(input.id()) + ": " + e.getMessage(), e);
    }
  }

  @Override
  public String device() {
    return graded.device();
  }

  @Override
  public int batchSize() {
    return graded.batchSize();
  }

  @Override
  public long signature(Answered<T> one) {
    return graded.signature(one.input);
  }

  @Override
  public List<float[]> embed(List<Answered<T>> batch) {
    return graded.embed(inputs(batch));
  }

  @Override
  public List<float[]> vectors(List<Answered<T>> batch) {
    return graded.vectors(inputs(batch));
  }

  @Override
  public View view(Input input, List<Integer> classes) {
    return graded.view(input, List.of());
  }

  @Override
  public Set<String> labeledIds() {
    return graded.labeledIds();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(TASK, task);
    archive.addJson(MUTANTS, parts);
    graded.save(archive);
  }

  private List<T> inputs(List<Answered<T>> batch) {
    return batch.stream().map(one -> one.input).toList();
  }

  private Stream<TargetPool.Opinion> opinions(List<Answered<T>> batch) {
    List<Answered<T>> open = batch.stream().filter(one -> one.opinion == null).toList();
    if (!open.isEmpty()) {
      Iterator<double[][][]> guesses = parts.guessers.run(graded, inputs(open)).iterator();
      open.forEach(one -> one.opinion = parts.pool.opinion(guesses.next(), one.answer));
    }
    return batch.stream().map(one -> requireNonNull(one.opinion));
  }

  /** The log-probabilities of right and of wrong, for each chance of a mistake. */
  private static float[] verdicts(double... chances) {
    return Tensor.vector(
            2 * chances.length,
            i -> Math.log(Math.max(LEAST_CHANCE, i % 2 == 0 ? 1 - chances[i / 2] : chances[i / 2])))
        .data();
  }
}
