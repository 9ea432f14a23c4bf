package dev.mutarank.engine.kind;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.files.TableFiles;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * A file of logged predictions: per id, the probability of each class, or a class with or without
 * its score, or the probability of the second of two classes.
 */
public final class PredictionFile {
  private static final List<String> CLASS_COLUMNS =
      List.of(
          "prediction",
          "predicted",
          "predicted_class",
          "predicted_label",
          "pred",
          "y_pred",
          "answer",
          "class");
  private static final List<String> SCORE_COLUMNS =
      List.of("score", "confidence", "probability", "proba", "prob", "p");

  /** What stands before a class's name in a header such as prob_fraud. */
  private static final String SCORE_PREFIX =
      "(?i)^(p|prob|proba|probability|score|pred)[_.: ]+(?=.)";

  private static final double MOSTLY = 0.5;

  private final Path path;
  private final TableFiles.Table table;
  private final List<Integer> numbers;
  private final OptionalInt answers;
  private final SortedSet<String> answered = new TreeSet<>();

  private PredictionFile(Path path, TableFiles.Table table) {
    this.path = path;
    this.table = table;
    CsvFile file = table.file();
    List<Integer> columns = withoutExtras(table);
    OptionalInt named = file.column(CLASS_COLUMNS);
    OptionalInt score = file.column(SCORE_COLUMNS);
    OptionalInt guess =
        named.isPresent()
            ? named
            : columns.size() == 1 && score.isEmpty()
                ? OptionalInt.of(columns.get(0))
                : columns.size() <= 1 ? table.label() : named;
    guess.ifPresent(
        column -> file.forEach(row -> answered.add(Numbers.wholeForm(row.value(column)))));
    boolean fractions =
        answered.stream().anyMatch(text -> text.matches("0?[.,]\\d+|\\d(\\.\\d+)?[eE]-\\d+"));
    answers = fractions ? OptionalInt.empty() : guess;
    answered.removeIf(text -> fractions || text.isEmpty());
    numbers =
        answers.isPresent() && score.isPresent()
            ? List.of(score.getAsInt())
            : columns.stream().filter(column -> column != answers.orElse(-1)).toList();
    if (answers.isEmpty() && numbers.isEmpty()) {
      throw new BadInputException(
          path
              + " holds no predictions; give an id, and one probability per class or a column named predicted");
    }
  }

  /** Beside columns of probabilities, one of ids, versions or times is passed over. */
  private static List<Integer> withoutExtras(TableFiles.Table table) {
    Map<Integer, DoubleSummaryStatistics> fitting = new HashMap<>();
    table.features().forEach(column -> fitting.put(column, new DoubleSummaryStatistics()));
    table
        .file()
        .forEach(
            row ->
                fitting.forEach(
                    (column, seen) ->
                        seen.accept(Math.abs(Numbers.parse(row.value(column))) <= 1 ? 1 : 0)));
    List<Integer> named =
        table.features().stream()
            .filter(column -> !CsvFile.key(table.file().header().get(column)).endsWith("version"))
            .toList();
    List<Integer> shares =
        named.stream()
            .filter(column -> requireNonNull(fitting.get(column)).getAverage() >= MOSTLY)
            .toList();
    boolean oneIsEnough =
        shares.size() == 1
            && table.file().column(SCORE_COLUMNS).equals(OptionalInt.of(shares.get(0)));
    return shares.size() > 1 || oneIsEnough ? shares : named;
  }

  /** Whether rows are told by their place alone. */
  public boolean lacksIds() {
    return table.id().isEmpty();
  }

  public static PredictionFile open(Path path, TableFiles files) {
    TableFiles byId = new TableFiles(files.idColumn(), Optional.empty(), List.of());
    return new PredictionFile(path, byId.open(path, CLASS_COLUMNS));
  }

  /** The classes, from the user's list, the header, or the labels and answers. */
  public List<String> classes(List<String> given, Collection<String> labels) {
    Set<String> seen = new TreeSet<>(labels);
    seen.addAll(answered);
    List<String> header = numbers.stream().map(this::nameOf).toList();
    if (given.isEmpty() && header.size() > 1 && !seen.isEmpty() && header.containsAll(seen)) {
      return header;
    }
    if (given.isEmpty() && header.size() > 1 && seen.isEmpty()) {
      List<String> bare =
          header.stream()
              .map(name -> Numbers.wholeForm(name.replaceFirst(SCORE_PREFIX, "")))
              .toList();
      return ClassNames.resolve(bare, seen, bare.size(), path);
    }
    int count =
        !given.isEmpty()
            ? given.size()
            : numbers.size() > 1 ? numbers.size() : Math.max(2, seen.size());
    return ClassNames.resolve(given, seen, count, path);
  }

  /**
   * Reads every row. {@code onBadRow} gets the fault of each that cannot be used, and may throw it.
   */
  public Map<String, Prediction> read(
      List<String> classes, Consumer<BadInputException> onBadRow, Progress progress) {
    int[] columns = numbers.size() > 1 ? classColumns(classes) : new int[0];
    describe(classes, columns, progress);
    int scored = numbers.size() == 1 ? scoredClass(classes, progress) : -1;
    Map<String, Prediction> byId = new Object2ObjectOpenHashMap<>();
    Set<String> repairs = new HashSet<>();
    table.forEach(
        (id, row) -> {
          Consumer<String> repaired =
              repair -> {
                if (repairs.add(repair)) {
                  progress.warn(
                      String.valueOf(row.fault("here and perhaps below, " + repair).getMessage()));
                }
              };
          try {
            byId.put(id, prediction(row, classes, columns, scored, repaired));
          } catch (BadInputException e) {
            onBadRow.accept(row.fault("id " + quote(id) + ": " + e.getMessage()));
          }
        });
    return byId;
  }

  /**
   * Each row as an input's {@link Prediction#FIELD} in JSON, for a sender that does not know the
   * classes.
   */
  public Map<String, String> fields() {
    boolean ownScore =
        numbers.size() == 1
            && answers.isPresent()
            && (answered.size() > 2 || !scoresFallForOneAnswer());
    Map<String, String> fields = new HashMap<>();
    table.forEach(
        (id, row) -> {
          ObjectNode field = JsonNodeFactory.instance.objectNode();
          answers.ifPresent(column -> field.put("class", row.value(column)));
          if (ownScore) {
            field.put("score", row.value(numbers.get(0)));
          } else if (!numbers.isEmpty()) {
            numbers.forEach(
                column ->
                    field
                        .withObjectProperty("probabilities")
                        .put(nameOf(column), row.value(column)));
          }
          fields.put(id, field.toString());
        });
    return fields;
  }

  /** Says what was assumed. */
  private void describe(List<String> classes, int[] columns, Progress progress) {
    List<String> names = Arrays.stream(columns).mapToObj(this::nameOf).toList();
    if (!names.isEmpty() && !names.equals(classes)) {
      progress.note(
          "Taking the columns %s of %s as the probabilities of %s"
              .formatted(String.join(", ", names), path, String.join(", ", classes)));
    }
    if (answers.isPresent() && answers.equals(table.label())) {
      progress.warn(
          "taking the column label of "
              + path
              + " as the model's answer; if it holds the truth, remove it");
    }
    if (lacksIds()) {
      progress.note(path + " has no id column, so its rows count from 0");
    }
  }

  private Prediction prediction(
      CsvFile.Row row, List<String> classes, int[] columns, int scored, Consumer<String> repaired) {
    int answer =
        answers.isPresent() ? Prediction.classOf(row.value(answers.getAsInt()), classes) : -1;
    if (numbers.isEmpty()) {
      return Prediction.ofClass(answer, classes.size());
    }
    if (numbers.size() > 1) {
      return Prediction.of(
          answer,
          Arrays.stream(columns).mapToDouble(column -> Numbers.parse(row.value(column))).toArray(),
          repaired);
    }
    double score = Numbers.parse(row.value(numbers.get(0)));
    return new Prediction(
        answer,
        Prediction.ofScore(scored < 0 ? answer : scored, score, classes.size()).probabilities());
  }

  /** The class that a lone score belongs to, or -1 for each row's own answer. */
  private int scoredClass(List<String> classes, Progress progress) {
    if (answers.isPresent() && (classes.size() > 2 || !scoresFallForOneAnswer())) {
      return -1;
    }
    if (classes.size() > 2) {
      throw new BadInputException(
          path
              + " has one score for "
              + classes.size()
              + " classes; add a column named predicted, or one column per class");
    }
    int scored = Prediction.scoredClass(nameOf(numbers.get(0)), classes);
    progress.note(
        "Taking the scores in " + path + " as the probability of " + quote(classes.get(scored)));
    return scored;
  }

  /** An answer's own score is mostly above one half; that of the other class is not. */
  private boolean scoresFallForOneAnswer() {
    Map<String, DoubleSummaryStatistics> byAnswer = new HashMap<>();
    table
        .file()
        .forEach(
            row ->
                byAnswer
                    .computeIfAbsent(
                        row.value(answers.getAsInt()), key -> new DoubleSummaryStatistics())
                    .accept(Numbers.parse(row.value(numbers.get(0))) < 0.5 ? 1 : 0));
    return byAnswer.values().stream().anyMatch(low -> low.getAverage() > 0.5);
  }

  private int[] classColumns(List<String> classes) {
    try {
      return Arrays.stream(Prediction.places(numbers.stream().map(this::nameOf).toList(), classes))
          .map(numbers::get)
          .toArray();
    } catch (BadInputException e) {
      throw new BadInputException(path + ": " + e.getMessage(), e);
    }
  }

  private String nameOf(int column) {
    return Numbers.wholeForm(table.file().header().get(column));
  }
}
