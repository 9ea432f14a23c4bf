package dev.mutarank.app.internal.prepare;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.LabelAgreement;
import dev.mutarank.engine.bundle.internal.LoggedAnswers;
import dev.mutarank.engine.bundle.internal.NoClassAnswers;
import dev.mutarank.engine.bundle.internal.PositiveClass;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What a file of predictions means, once it has been tested against the labels. */
public record LogReading(Policy policy, LoggedAnswers answers) {
  /**
   * What a log is read against.
   *
   * @param labels of inputs that were not picked for being mistakes
   * @param ownOrder whether the file's order of classes counts for its unnamed numbers
   * @param meansLabeled whether the id of a prediction means the input that has its label
   */
  public record Against(
      List<String> classes,
      Map<String, String> labels,
      boolean ownOrder,
      Predicate<String> meansLabeled) {}

  /** {@code meansData} says whether the id of a prediction means a row of the data. */
  static LogReading of(
      PrepareRequest request,
      PolicyOptions options,
      KindProvider.TrainingSet data,
      Predicate<String> meansData,
      Progress progress) {
    boolean ownOrder = request.model().name().isEmpty() && request.model().classes().isEmpty();
    return request
        .model()
        .logged()
        .map(
            file ->
                of(
                    file,
                    new Against(data.classes(), data.labels(), ownOrder, meansData),
                    start -> options.over(start, data.classes()),
                    request.choices().badRows(),
                    progress))
        .orElseGet(
            () ->
                new LogReading(
                    options.over(Policy.DEFAULT, data.classes()),
                    new LoggedAnswers(Map.of(), List.of())));
  }

  /** {@code flags} applies the user's choices to a policy. */
  public static LogReading of(
      PredictionFile file,
      Against known,
      UnaryOperator<Policy> flags,
      Consumer<BadInputException> badRows,
      Progress progress) {
    List<String> classes = known.classes();
    Policy start =
        Policy.DEFAULT.logging(
            known.ownOrder() ? file.inOwnOrder(classes) : List.of(),
            file.classOfLoneScore(classes).orElse(""));
    BiFunction<Policy, Progress, LoggedAnswers> read =
        (policy, notes) ->
            answers(file.read(policy.reader(classes), badRows, notes), known.meansLabeled());
    Policy policy = flags.apply(start);
    String assumed = policy.positiveOf(classes);
    if (policy.positiveClass().isEmpty()
        && file.hasUnnamedScore(classes)
        && PositiveClass.isTheOther(
            read.apply(policy, Progress.SILENT), known.labels(), classes, assumed)) {
      String other = classes.get(1 - classes.indexOf(assumed));
      progress.note("By the labels, the scores are about " + quote(other));
      policy = flags.apply(start.logging(start.loggedOrder(), other));
    }
    LogReading reading = new LogReading(policy, read.apply(policy, progress));
    reading.check(file.path(), known, progress);
    return reading;
  }

  private static LoggedAnswers answers(Map<String, Prediction> all, Predicate<String> meansData) {
    Map<String, Prediction> byId = new HashMap<>(all);
    byId.keySet().removeIf(meansData.negate());
    return new LoggedAnswers(byId, all.values());
  }

  private void check(Path file, Against data, Progress progress) {
    NoClassAnswers.check(answers.all(), file, data.classes(), policy.trustsAnswers(), progress);
    LabelAgreement agreement = new LabelAgreement(data.classes());
    data.labels()
        .forEach(
            (id, label) ->
                Optional.ofNullable(answers.byId().get(id))
                    .filter(logged -> logged.noClass().isEmpty())
                    .ifPresent(
                        logged ->
                            agreement.add(logged.likeliest(), data.classes().indexOf(label))));
    if (!policy.trustsAnswers()) {
      agreement.check(file.toString());
    }
  }
}
