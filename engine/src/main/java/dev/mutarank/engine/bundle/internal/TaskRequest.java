package dev.mutarank.engine.bundle.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.targets.internal.TaskTraining;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.AnswerFile;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.engine.task.internal.TaskChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A request for a model of numbers or tags, once its labels and predictions are read and checked.
 *
 * @param graded what the kind reads: the same files, with a grade in place of each label
 */
public record TaskRequest(PrepareRequest graded, TaskTraining training) {
  private static final int FEWEST = 50;

  public static TaskRequest read(
      TaskChoice choice, PrepareRequest request, Path predictions, Progress progress) {
    PrepareRequest.Data data = request.data();
    TableFiles files = data.labels().isPresent() ? data.table() : withOwnColumn(data);
    Map<String, String> labels = labels(data, files.readingLabels(choice::checked));
    AnswerFile log = choice.open(predictions, data.table());
    TargetTask task = choice.of(labels.values(), List.of(log));
    Map<String, Answer> answers = log.answers(task, progress);
    answers.keySet().retainAll(labels.keySet());
    if (task.takesLists()) {
      describeTags(task, labels.values(), progress);
    }
    TaskTraining training = new TaskTraining(task, labels, answers, request.choices().seed());
    TableFiles grading = files.readingLabels(label -> training.gradeOf(choice.checked(label)));
    return new TaskRequest(
        new PrepareRequest(
            new PrepareRequest.Data(data.path(), data.labels(), data.heldOut(), grading),
            request.model(),
            request.choices(),
            request.kindOptions()),
        training);
  }

  private static void describeTags(TargetTask task, Collection<String> labels, Progress progress) {
    progress.note(
        "Tags (--classes): "
            + String.join(", ", task.choices())
            + ". An empty label is no label; write [] for no tags");
    labels.stream()
        .filter(task::isStray)
        .findFirst()
        .ifPresent(
            label ->
                progress.warn(
                    "some labels, such as %s, have a tag that the model lacks; it counts as a wrong tag"
                        .formatted(quote(label))));
  }

  private static Map<String, String> labels(PrepareRequest.Data data, TableFiles spelled) {
    Path path = data.labels().orElse(data.path());
    Map<String, String> byId = new LinkedHashMap<>(LabelFile.read(path, spelled).byId());
    data.heldOut().ifPresent(file -> byId.putAll(LabelFile.read(file, spelled).byId()));
    int different = Set.copyOf(byId.values()).size();
    if (byId.size() < FEWEST || different < 2) {
      throw new BadInputException(
          "--task needs %s labels that are not all alike, and %s has %s, with %s different; label some more inputs"
              .formatted(FEWEST, path, byId.size(), different));
    }
    return byId;
  }

  /** A column named y would otherwise be taken for a feature too. */
  private static TableFiles withOwnColumn(PrepareRequest.Data data) {
    Optional<String> column =
        Source.findAny(data.path()).isPresent()
                || (Files.isDirectory(data.path()) && !CsvFile.isFolderOfParts(data.path()))
            ? Optional.empty()
            : LabelFile.columnIn(data.table().open(data.path(), List.of()).file(), data.table());
    if (column.isEmpty()) {
      throw new BadInputException(
          "--task needs labels, and %s has none; give a file of id,label as --labels, or name their column with --label-column"
              .formatted(data.path()));
    }
    TableFiles files = data.table();
    return new TableFiles(files.idColumn(), column, files.ignoredColumns(), files.onBadRow());
  }
}
