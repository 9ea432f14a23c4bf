package dev.mutarank.engine.task.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.files.internal.NestedCell;
import dev.mutarank.engine.kind.internal.ListedScores;
import dev.mutarank.engine.kind.internal.LogFile;
import dev.mutarank.engine.kind.internal.Scale;
import dev.mutarank.engine.kind.internal.ScoreNames;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A file of a {@link TargetTask}'s predictions. It has a column of answers, or a column for each
 * tag, or both.
 */
public final class AnswerFile implements LogFile {
  private static final List<String> ANSWER_NAMES =
      List.of(
          "prediction",
          "predicted",
          "predicted_value",
          "predicted_tags",
          "predicted_labels",
          "pred",
          "y_pred",
          "yhat",
          "y_hat",
          "answer",
          "tags");

  private static final int ROWS_TO_TELL = 200;

  private final Path path;
  private final TableFiles.Table table;
  private final OptionalInt answers;

  private AnswerFile(Path path, TableFiles.Table table, boolean ofTags) {
    this.path = path;
    this.table = table;
    List<Integer> columns = table.features();
    OptionalInt named =
        table.file().column(ANSWER_NAMES).stream().filter(columns::contains).findFirst();
    answers =
        named.isEmpty() && columns.size() == 1 && !(ofTags && holdsScores(table))
            ? OptionalInt.of(columns.get(0))
            : named;
  }

  /** The answers are lists {@code ofTags}, or else numbers. */
  public static AnswerFile open(Path path, TableFiles files, boolean ofTags) {
    return new AnswerFile(
        path,
        new TableFiles(files.idColumn(), Optional.empty(), files.ignoredColumns(), files.onBadRow())
            .open(path, ANSWER_NAMES),
        ofTags);
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public long rows() {
    return table.count();
  }

  @Override
  public boolean lacksIds() {
    return table.id().isEmpty();
  }

  /** Whether it lists each row's tags, and so need not name every tag. */
  boolean hasLists() {
    return answers.isPresent();
  }

  /**
   * The tags that its answers name, or else its columns of numbers. {@code labeled} show whether
   * those have a prefix.
   */
  Set<String> tags(Set<String> labeled) {
    Set<String> tags = new TreeSet<>();
    if (answers.isEmpty()) {
      List<CsvFile.Row> head = table.file().head(ROWS_TO_TELL);
      List<String> names =
          table.features().stream()
              .filter(
                  column ->
                      head.stream()
                          .anyMatch(row -> !Double.isNaN(ListedScores.number(row.value(column)))))
              .map(this::name)
              .toList();
      List<String> bare = names.stream().map(ScoreNames::bare).toList();
      boolean prefixed =
          !names.containsAll(labeled)
              && (bare.containsAll(labeled) || names.stream().noneMatch(labeled::contains));
      (prefixed || (labeled.isEmpty() && Collections.disjoint(bare, names)) ? bare : names)
          .forEach(name -> tags.add(TagList.tag(name)));
      return tags;
    }
    // A row that cannot be read is named when the answers are.
    table
        .file()
        .forEach(
            row ->
                tags.addAll(tagsIn(NestedCell.opened(new TextNode(row.value(answers.getAsInt()))))),
            fault -> {});
    return tags;
  }

  /** Each row as an input's {@link Prediction#FIELD} in JSON, once the task has accepted it. */
  public Map<String, String> fields(TargetTask task, Progress progress) {
    return read(
        task,
        (field, answer) ->
            (field.isObject()
                    ? field
                    : JsonNodeFactory.instance
                        .objectNode()
                        .set(task.takesLists() ? "tags" : "value", field))
                .toString(),
        progress);
  }

  public Map<String, Answer> answers(TargetTask task, Progress progress) {
    return read(task, (field, answer) -> answer, progress);
  }

  private <T> Map<String, T> read(
      TargetTask task, BiFunction<JsonNode, Answer, T> kept, Progress progress) {
    List<Integer> scores = scoreColumns(task);
    if (answers.isEmpty() && scores.isEmpty()) {
      throw new BadInputException(
          "%s has no column named predicted; its header is %s. Rename the column of answers"
              .formatted(path, quote(String.join(",", table.file().header()))));
    }
    progress.note(
        "Taking %s in %s"
            .formatted(
                Stream.concat(
                        answers.stream().mapToObj(column -> quote(name(column)) + " as the answer"),
                        scores.stream()
                            .limit(1)
                            .map(
                                column ->
                                    "columns such as "
                                        + quote(name(column))
                                        + " as the tags' scores"))
                    .collect(Collectors.joining(", and ")),
                path));
    if (lacksIds()) {
      progress.note(path + " has no id column, so its rows count from 0");
    }
    Map<String, T> byId = new Object2ObjectLinkedOpenHashMap<>();
    table.forEach(
        (id, row) -> {
          try {
            JsonNode field = field(row, scores);
            byId.put(id, kept.apply(field, task.read(field)));
          } catch (BadInputException e) {
            table.onBadRow().accept(row.fault("id " + quote(id) + ": " + e.getMessage()));
          }
        });
    return byId;
  }

  /** Beside a column of answers, the tags' columns count only if every tag has one. */
  private List<Integer> scoreColumns(TargetTask task) {
    if (!(task instanceof MultiLabel multi)) {
      return List.of();
    }
    List<Integer> columns =
        table.features().stream()
            .filter(column -> column != answers.orElse(-1))
            .filter(
                column ->
                    multi.tags().contains(name(column))
                        || multi.tags().contains(ScoreNames.bare(name(column))))
            .toList();
    return answers.isEmpty() || columns.size() >= multi.tags().size() ? columns : List.of();
  }

  private JsonNode field(CsvFile.Row row, List<Integer> scores) {
    if (scores.isEmpty()) {
      return NestedCell.opened(new TextNode(row.amount(answers.getAsInt())));
    }
    ObjectNode field = JsonNodeFactory.instance.objectNode();
    answers.ifPresent(column -> field.put("tags", row.value(column)));
    ObjectNode numbers =
        field.putObject(
            Scale.named(name(scores.get(0)))
                .filter(
                    scale ->
                        scores.stream().allMatch(column -> Scale.named(name(column)).isPresent()))
                .orElse(Scale.PROBABILITIES)
                .key());
    scores.forEach(column -> numbers.put(name(column), row.value(column)));
    return field;
  }

  /** Whether a table's one column has fractions, which are no names of tags. */
  private static boolean holdsScores(TableFiles.Table table) {
    return table.file().head(ROWS_TO_TELL).stream()
        .anyMatch(row -> Numbers.parse(row.value(table.features().get(0))) % 1 > 0);
  }

  private String name(int column) {
    return table.file().header().get(column);
  }

  private static Collection<String> tagsIn(JsonNode cell) {
    try {
      if (!cell.isObject()) {
        return TagList.of(cell);
      }
      return cell.has(Scale.PROBABILITIES.key())
          ? tagsIn(cell.get(Scale.PROBABILITIES.key()))
          : cell.path("tags").isArray()
              ? tagsIn(cell.get("tags"))
              : ListedScores.of(cell).names().stream().map(TagList::tag).toList();
    } catch (BadInputException e) {
      return List.of();
    }
  }
}
