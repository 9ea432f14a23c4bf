package dev.mutarank.engine.bundle;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.bundle.internal.NoClassAnswers;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.kind.internal.LogFile;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.task.internal.AnswerFile;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.engine.task.internal.Task;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives each input its prediction from a file, and then checks that the two files were about the
 * same inputs.
 *
 * @param <P> a prediction
 */
final class PredictionJoin<P> {
  private static final double CLEAR_Z = 3;
  private static final double CLEARLY_OPPOSED = -0.2;
  private static final int ENOUGH_TO_SHOW_A_LINK = 200;

  private final LogFile file;
  private final Map<String, P> predictions;
  private final BiConsumer<ParsedInput, P> attach;
  private final boolean trusted;

  /** Empty where the mutants have no opinion that the log could contradict. */
  private final Optional<MutantAgreement> agreement;

  private long asked;
  private long joined;
  private boolean inputsAreNumbered = true;
  private String firstUnjoined = "";

  private PredictionJoin(
      LogFile file,
      Map<String, P> predictions,
      BiConsumer<ParsedInput, P> attach,
      boolean trusted,
      Optional<MutantAgreement> agreement) {
    this.file = file;
    this.predictions = predictions;
    this.attach = attach;
    this.trusted = trusted;
    this.agreement = agreement;
  }

  /** Reads the selection's predictions, if it has any. */
  static Optional<PredictionJoin<?>> of(
      Selection selection, Task task, Policy policy, Layout layout, Progress progress) {
    return selection
        .predictions()
        .map(
            path ->
                task instanceof TargetTask targets
                    ? ofTargets(
                        AnswerFile.open(path, selection.table(), task.takesLists()),
                        targets,
                        policy,
                        progress)
                    : ofClasses(
                        PredictionFile.open(path, selection.table()),
                        selection.table().onBadRow(),
                        policy,
                        layout,
                        progress));
  }

  private static PredictionJoin<Prediction> ofClasses(
      PredictionFile file,
      Consumer<BadInputException> badRows,
      Policy policy,
      Layout layout,
      Progress progress) {
    Map<String, Prediction> predictions =
        file.read(policy.reader(layout.classes()), badRows, progress);
    NoClassAnswers.check(
        predictions.values(), file.path(), layout.classes(), policy.trustsAnswers(), progress);
    return new PredictionJoin<>(
        file,
        predictions,
        ParsedInput::answeredBy,
        policy.trustsAnswers(),
        Optional.of(new MutantAgreement(layout)));
  }

  private static PredictionJoin<String> ofTargets(
      AnswerFile file, TargetTask task, Policy policy, Progress progress) {
    return new PredictionJoin<>(
        file,
        file.fields(task, progress),
        (input, field) ->
            input.fields().set(Prediction.FIELD, Json.object(field, "the prediction")),
        policy.trustsAnswers(),
        Optional.empty());
  }

  /** Predictions without ids must match the inputs by place, so there cannot be more of them. */
  void requireAtMost(long inputs) {
    if (file.lacksIds() && predictions.size() > inputs) {
      throw new BadInputException(
          "%s has no ids, and %d rows for %d inputs; add an id column to both files"
              .formatted(file.path(), predictions.size(), inputs));
    }
  }

  /** Gives the input at that place of its file its prediction. */
  ParsedInput answer(ParsedInput input, long place) {
    String id = input.id();
    asked++;
    inputsAreNumbered &= id.equals(String.valueOf(place));
    P found = predictions.get(id);
    if (found == null) {
      firstUnjoined = firstUnjoined.isEmpty() ? id : firstUnjoined;
      throw new BadInputException(
          "id %s has no usable prediction in %s, %s; add %s"
              .formatted(
                  quote(id),
                  file.path(),
                  itsIds(),
                  file.lacksIds() ? "the inputs' ids to it" : "one"));
    }
    joined++;
    attach.accept(input, found);
    return input;
  }

  void compare(Judgement.Judged judged) {
    agreement.ifPresent(one -> one.add(judged.outcomes()));
  }

  void conclude(InputSource.Ids ids, Progress progress) {
    if (asked > 0 && joined == 0) {
      throw new BadInputException(
          "no input has a prediction in %s, %s, while the inputs have ids such as %s; give both files the same ids, or name their column with --id-column"
              .formatted(file.path(), itsIds(), quote(firstUnjoined)));
    }
    if (trusted) {
      return;
    }
    double correlation = agreement.map(MutantAgreement::correlation).orElse(0.0);
    double z = agreement.map(MutantAgreement::z).orElse(0.0);
    if (correlation < CLEARLY_OPPOSED && z < -CLEAR_Z) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "as read, %s says the opposite of mutants that learned from your labels (a correlation of %.2f); name each number after its class, or for a lone score give --positive-class. If it was read rightly, add --trust-answers",
              file.path(),
              correlation));
    }
    boolean joinIsAGuess =
        file.lacksIds()
            ? ids == InputSource.Ids.OWN && !inputsAreNumbered
            : ids == InputSource.Ids.ROW_NUMBERS && !predictionsAreNumbered();
    if (joinIsAGuess && !(z > CLEAR_Z)) {
      throw new BadInputException(
          "only one of %s and the inputs has ids, and those are not in the order of the rows, so rows may meet other rows' predictions; add an id column to both files. If the ids are the other file's row numbers, add --trust-answers"
              .formatted(file.path()));
    }
    if (agreement.filter(one -> one.inputs() >= ENOUGH_TO_SHOW_A_LINK).isPresent() && z < 1) {
      progress.warn(
          "the predictions in "
              + file.path()
              + " have nothing in common with the mutants' opinions; check that its ids mean the same inputs, unless the model reads what --data lacks");
    }
  }

  private boolean predictionsAreNumbered() {
    double[] numbers = predictions.keySet().stream().mapToDouble(Numbers::parse).toArray();
    return IntStream.range(1, numbers.length).noneMatch(i -> numbers[i] < numbers[i - 1]);
  }

  private String itsIds() {
    return file.lacksIds()
        ? "which has no id column, so that its rows count from 0"
        : "whose ids start with "
            + quote(predictions.keySet().stream().limit(3).collect(Collectors.joining(", ")));
  }
}
