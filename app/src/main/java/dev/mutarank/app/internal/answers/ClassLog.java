package dev.mutarank.app.internal.answers;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.prepare.LogReading;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.kind.internal.ClassSpelling;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Classification;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The log of a model that gives one class. */
record ClassLog(PredictionFile file, Classification task, Map<String, Prediction> byId)
    implements Log {
  /** Of two such classes, a lone score is about the second by every convention. */
  private static final Set<List<String>> PLAINLY_ORDERED =
      Set.of(
          List.of("0", "1"),
          List.of("-1", "1"),
          List.of("no", "yes"),
          List.of("negative", "positive"));

  /**
   * The labels name the classes of unnamed numbers, but never rename a named column. A few labels
   * that the model lacks are its mistakes.
   */
  static List<String> classesOf(PredictionFile file, List<String> given, GivenLabels labels) {
    Collection<String> all = labels.byId().values();
    List<String> named = given.isEmpty() ? file.namedClasses() : given;
    if (named.isEmpty()) {
      return ClassNames.sorted(file.classes(given, all));
    }
    ClassSpelling spelling = new ClassSpelling(named);
    List<String> fitting = all.stream().map(spelling::ofLabel).filter(named::contains).toList();
    if (2 * fitting.size() <= all.size() && !all.isEmpty()) {
      throw new BadInputException(
          "most labels in %s, such as %s, are none of the classes %s of %s; spell them alike in both, or rename the columns in their order with --classes"
              .formatted(
                  labels.source(),
                  quote(
                      all.stream().filter(label -> !named.contains(label)).findFirst().orElse("")),
                  quote(String.join(", ", named)),
                  file.path()));
    }
    List<String> found = file.classes(given, fitting);
    return given.isEmpty() ? ClassNames.sorted(found) : found;
  }

  /**
   * Labels that were picked, as mistakes or disagreements are, cannot show whether the log was read
   * rightly.
   */
  static ClassLog read(
      PredictionFile file,
      List<String> classes,
      boolean ownOrder,
      GivenLabels labels,
      UnaryOperator<Policy> flags,
      BadRows badRows,
      Progress progress) {
    boolean representative = labels.random() || 2L * labels.byId().size() > file.rows();
    Map<String, String> telling = new HashMap<>(labels.byId());
    telling
        .entrySet()
        .removeIf(
            label ->
                !(representative || labels.isDrawn(label.getKey()))
                    || !classes.contains(label.getValue()));
    LogReading reading =
        LogReading.of(
            file,
            new LogReading.Against(classes, telling, ownOrder, id -> true),
            flags,
            badRows,
            progress);
    if (telling.isEmpty()
        && reading.policy().positiveClass().isEmpty()
        && file.hasUnnamedScore(classes)
        && !PLAINLY_ORDERED.contains(classes.stream().map(ClassSpelling::key).toList())) {
      throw new BadInputException(
          "%s has one score, and these labels cannot show whether it is about %s or %s; name the class with --positive-class"
              .formatted(file.path(), quote(classes.get(0)), quote(classes.get(1))));
    }
    if (reading.answers().byId().isEmpty()) {
      throw new BadInputException(
          file.path() + " holds no predictions; give one row for each input");
    }
    Decision decision = reading.policy().decision();
    if (!decision.equals(Decision.TOP)) {
      progress.note(
          "Taking %s to answer %s from a probability of %s on"
              .formatted(
                  file.path(), quote(classes.get(decision.favoured())), decision.threshold()));
    }
    return new ClassLog(file, reading.policy().task(classes), reading.answers().byId());
  }

  /** An answer that is no class keeps its text, since few labels may have missed a true class. */
  @Override
  public Answer answer(String id) {
    Prediction logged = requireNonNull(byId.get(id));
    return logged.noClass().isEmpty()
        ? task.answer(logged)
        : new Answer(logged.noClass(), logged.probabilities());
  }

  @Override
  public Set<String> ids() {
    return byId.keySet();
  }
}
